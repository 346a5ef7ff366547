using UnityEngine;

namespace Voxlight
{
    /// <summary>The names that the hand-written shaders declare.</summary>
    static class ShaderIds
    {
        public static readonly int
            GBuffer = Shader.PropertyToID("_VoxlightGBuffer"),
            GBufferDepth = Shader.PropertyToID("_VoxlightGBufferDepth"),
            CameraExposure = Shader.PropertyToID("_ExposureTexture"),
            Motion = Shader.PropertyToID("_MotionVectorTexture"),
            Copy = Shader.PropertyToID("_VoxlightCopy"),
            Color = Shader.PropertyToID("_VoxlightColor"),
            DepthOut = Shader.PropertyToID("_VoxlightDepthOut"),
            NormalsOut = Shader.PropertyToID("_VoxlightNormalsOut"),
            MetalOut = Shader.PropertyToID("_VoxlightMetalOut"),
            ColorOut = Shader.PropertyToID("_VoxlightColorOut"),
            ClipFromWorld = Shader.PropertyToID("_VoxlightEyeClipFromWorld"),
            WorldFromClip = Shader.PropertyToID("_VoxlightWorldFromClip"),
            Screen = Shader.PropertyToID("_VoxlightScreen"),
            Results = Shader.PropertyToID("_VoxlightResults"),
            ViewFromWorld = Shader.PropertyToID("_VoxlightViewFromWorld"),
            FogReach = Shader.PropertyToID("_VoxlightFogReach"),
            UnityFog = Shader.PropertyToID("_VoxlightUnityFog"),
            Composite = Shader.PropertyToID("_VoxlightComposite"),
            Cubemap = Shader.PropertyToID("_VoxlightCubemap"),
            Boxes = Shader.PropertyToID("_VoxlightBoxes"),
            Directions = Shader.PropertyToID("_VoxlightDirections"),
            Radiance = Shader.PropertyToID("_VoxlightRadiance");

        public static readonly int[]
            GBuffers = Numbered("_VoxlightGBuffer", 4),
            Depth = Numbered("_VoxlightDepth", 2),
            Diffuse = Numbered("_VoxlightDiffuse", 2),
            Specular = Numbered("_VoxlightSpecular", 2),
            Occlusion = Numbered("_VoxlightOcclusion", 2),
            Shadows = Numbered("_VoxlightShadows", 2),
            Fog = Numbered("_VoxlightFog", 2),
            FogVolume = Numbered("_VoxlightFogVolume", 2),
            Voxels = Numbered("_VoxlightVoxels", 2);

        public static int[] Numbered(string name, int count)
        {
            var ids = new int[count];
            for (int index = 0; index < count; index++) ids[index] = Shader.PropertyToID(name + index);
            return ids;
        }
    }
}
