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
        const int NoPass = -1, LeftOut = -2;

        readonly Dictionary<Shader, int> deferredPasses = new Dictionary<Shader, int>();
        Material fallback;

        Material Fallback => fallback != null ? fallback
            : fallback = new Material(Resources.Load<Shader>("Voxlight/BuiltInSurfaces")) { hideFlags = HideFlags.HideAndDontSave };

        public GBuffer Draw(CommandBuffer commands, CameraLight light, in RenderTextureDescriptor shape)
        {
            GBuffer surfaces = light.OwnGBuffer.Begin(commands, GBufferLayout.BuiltIn, shape, light.Viewport);
            int layers = light.Camera.cullingMask;
#if VOXLIGHT_TERRAIN
            light.PublishView(commands);
            DrawTerrains(commands, layers);
#endif
            foreach (RendererFollower.Entry entry in light.World.Scene.Renderers.All)
            {
                Renderer renderer = entry.Renderer;
                if (renderer == null || !renderer.isVisible || entry.Mesh == null) continue;
                if (!renderer.IsOnLayers(layers) || renderer.shadowCastingMode == ShadowCastingMode.ShadowsOnly) continue;
                for (int index = 0; index < entry.Materials.Count; index++)
                {
                    Material material = entry.Materials[index];
                    int pass = material == null || material.renderQueue > MaterialLook.LastOpaqueQueue ? LeftOut : DeferredPass(material);
                    int subMesh = Math.Min(index, entry.Mesh.subMeshCount - 1);
                    if (pass >= 0) commands.DrawRenderer(renderer, material, subMesh, pass);
                    else if (pass == NoPass) commands.DrawRenderer(renderer, Fallback, subMesh, UnlitPass);
                }
            }
            return surfaces;
        }

        /// <summary>A shader with none can be drawn plainly only if it cuts no holes.</summary>
        int DeferredPass(Material material)
        {
            Shader shader = material.shader;
            if (deferredPasses.TryGetValue(shader, out int found)) return found;
            found = material.GetTag("RenderType", false) == "Opaque" ? NoPass : LeftOut;
            for (int pass = shader.passCount - 1; pass >= 0; pass--)
            {
                string mode = shader.FindPassTagValue(pass, new ShaderTagId("LightMode")).name;
                if (string.Equals(mode, "Deferred", StringComparison.OrdinalIgnoreCase)) found = pass;
            }
            return deferredPasses[shader] = found;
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
