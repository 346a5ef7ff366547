using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>Draws a G-buffer for a forward camera of the Built-in pipeline, with each material's own deferred pass.</summary>
    sealed class BuiltInSurfaces : IDisposable
    {
        const int UnlitPass = 0;

        readonly Plane[] frustum = new Plane[6];
        Material fallback;

        Material Fallback => fallback != null ? fallback
            : fallback = new Material(Resources.Load<Shader>("Voxlight/BuiltInSurfaces")) { hideFlags = HideFlags.HideAndDontSave };

        public GBuffer Draw(CommandBuffer commands, CameraLight light, in RenderTextureDescriptor shape)
        {
            GBuffer surfaces = light.OwnGBuffer.Begin(commands, GBufferLayout.BuiltIn, shape, light.Viewport);
            Camera camera = light.Camera;
            GeometryUtility.CalculateFrustumPlanes(camera, frustum);
#if VOXLIGHT_TERRAIN
            light.PublishView(commands);
            DrawTerrains(commands, camera.cullingMask);
#endif
            foreach (RendererFollower.Entry entry in light.World.Scene.Renderers.All)
            {
                if (!IsDrawn(entry, camera)) continue;
                for (int index = 0; index < entry.Materials.Count; index++)
                {
                    Material material = entry.Materials[index];
                    if (material == null || material.renderQueue > MaterialLook.LastOpaqueQueue) continue;
                    ShaderTraits traits = ShaderTraits.Of(material);
                    int subMesh = Math.Min(index, entry.Mesh.subMeshCount - 1);
                    if (traits.GBufferPass >= 0) commands.DrawRenderer(entry.Renderer, material, subMesh, traits.GBufferPass);
                    else if (traits.CutsNoHoles) commands.DrawRenderer(entry.Renderer, Fallback, subMesh, UnlitPass);
                }
            }
            return surfaces;
        }

        /// <summary>A renderer "is visible" if any camera draws it, or its shadow. Two eyes see more than the camera's own frustum.</summary>
        bool IsDrawn(RendererFollower.Entry entry, Camera camera)
        {
            Renderer renderer = entry.Renderer;
            return renderer != null && renderer.isVisible && entry.Mesh != null
                && renderer.IsOnLayers(camera.cullingMask) && renderer.shadowCastingMode != ShadowCastingMode.ShadowsOnly
                && (camera.stereoEnabled || GeometryUtility.TestPlanesAABB(frustum, renderer.bounds))
                && entry.Levels?.Shows(renderer, camera) != false;
        }

#if VOXLIGHT_TERRAIN
        const int TerrainPass = 1, TerrainLayers = 4;

        static readonly int[] LayerIds = ShaderIds.Numbered("_Layer", TerrainLayers);

        readonly List<Terrain> terrains = new List<Terrain>();
        readonly Dictionary<TerrainData, MaterialPropertyBlock> grounds = new Dictionary<TerrainData, MaterialPropertyBlock>();

        /// <summary>Terrain is found in the camera's depth texture.</summary>
        public void Configure(Camera camera)
        {
            Terrain.GetActiveTerrains(terrains);
            if (terrains.Count > 0) camera.depthTextureMode |= DepthTextureMode.Depth;
            // Layers are listed again only in the editor, since Unity makes garbage to list them.
            if (!Application.isPlaying || grounds.Count > terrains.Count) grounds.Clear();
        }

        void DrawTerrains(CommandBuffer commands, int layers)
        {
            foreach (Terrain terrain in terrains)
            {
                TerrainData data = terrain.terrainData;
                if (data == null || data.alphamapLayers == 0 || !terrain.IsOnLayers(layers)) continue;
                if (!grounds.TryGetValue(data, out MaterialPropertyBlock ground)) grounds[data] = ground = GroundOf(data);
                ground.SetTexture("_Heights", data.heightmapTexture);
                ground.SetTexture("_Control", data.GetAlphamapTexture(0));
                ground.SetVector("_Corner", terrain.GetPosition());
                ground.SetVector("_Size", data.size);
                commands.DrawProcedural(Matrix4x4.identity, Fallback, TerrainPass, MeshTopology.Triangles, 3, 1, ground);
            }
        }

        static MaterialPropertyBlock GroundOf(TerrainData data)
        {
            var ground = new MaterialPropertyBlock();
            var tiling = new Vector4[TerrainLayers];
            TerrainLayer[] all = data.terrainLayers;
            for (int index = 0; index < TerrainLayers; index++)
            {
                TerrainLayer layer = index < all.Length ? all[index] : null;
                bool painted = layer != null && layer.diffuseTexture != null;
                ground.SetTexture(LayerIds[index], painted ? layer.diffuseTexture : Texture2D.grayTexture);
                if (!painted) continue;
                (Vector2 size, Vector2 offset) = (layer.tileSize, layer.tileOffset);
                tiling[index] = new Vector4(1 / size.x, 1 / size.y, offset.x / size.x, offset.y / size.y);
            }
            ground.SetVectorArray("_Tiling", tiling);
            return ground;
        }
#else
        public void Configure(Camera camera)
        {
        }
#endif

        public void Dispose() => Pipeline.Destroy(fallback);
    }
}
