using System;
using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>A camera and what it sees. Its textures are two-dimensional, of one size, and not multisampled.</summary>
    public struct Frame
    {
        /// <summary>The depth buffer's own values, in any float texture.</summary>
        public Texture Depth;

        /// <summary>World-space normals and, in w, perceptual roughness or -1. Without it there is no specular light.</summary>
        public Texture Normals;

        /// <summary>Motion vectors as Unity writes them: this frame's UV less the last one's. Without them only the camera is taken to move.</summary>
        public Texture Motion;

        /// <summary>The part of the textures that this frame fills, from their first texel. Zero is all.</summary>
        public Vector2Int Viewport;

        /// <summary>Camera.cameraToWorldMatrix, or the inverse of an eye's view matrix.</summary>
        public Matrix4x4 CameraToWorld;

        /// <summary>From <see cref="Conventions.ClipFromView(Matrix4x4)"/>.</summary>
        public Matrix4x4 ClipFromView;

        /// <summary>What to work out beside indirect light. The default is nothing.</summary>
        public VxEffects Effects;

        /// <summary>A 3D texture, for <see cref="VxFogShape.Grid"/>.</summary>
        public Texture FogGrid;

        /// <summary>The view's last frame in linear colour. With it, reflections are sharpened from the screen.</summary>
        public Texture EarlierColor;

        /// <summary>This frame's base colour and, in alpha, metalness. With it, mirrors reflect mirrors.</summary>
        public Texture Metal;
    }

    /// <summary>
    /// A view's results, with the rows of its depth texture. Each is null if it was not asked for. They are filled when
    /// the recorded commands run, and last until the view's next frame.
    /// </summary>
    public readonly struct Lighting
    {
        /// <summary>The mean radiance arriving, times the exposure. Multiply by the diffuse albedo.</summary>
        public readonly RenderTexture Diffuse;

        /// <summary>Its mean over the specular lobe. Multiply by the split-sum term.</summary>
        public readonly RenderTexture Specular;

        /// <summary>The bent normal and, in w, the share of directions that are open.</summary>
        public readonly RenderTexture Occlusion;

        /// <summary>The share of each shadow's light that is in sight.</summary>
        public readonly RenderTexture Shadows;

        /// <summary>The light that fog adds and, in w, its transmittance.</summary>
        public readonly RenderTexture Fog;

        /// <summary>The same at every distance, for Fog.hlsl.</summary>
        public readonly RenderTexture FogVolume;

        internal Lighting(ResourceTable resources, in VxLighting numbers)
        {
            Diffuse = resources.Result(numbers.Diffuse);
            Specular = resources.Result(numbers.Specular);
            Occlusion = resources.Result(numbers.Occlusion);
            Shadows = resources.Result(numbers.Shadows);
            Fog = resources.Result(numbers.Fog);
            FogVolume = resources.Result(numbers.FogVolume);
        }
    }

    /// <summary>What one camera or eye keeps from frame to frame. Any number share one <see cref="Gi"/>.</summary>
    public sealed unsafe class View : Handle
    {
        readonly ResourceTable resources;
        uint depth, normals, motion, fogGrid, earlierColor, metal, picture;

        /// <summary>A view with no history.</summary>
        public View(Executor executor)
        {
            VxView* view;
            Native.vx_view_create(executor.Context, &view).Check();
            Pointer = view;
            resources = executor.Resources;
        }

        internal VxView* Raw => (VxView*)Pointer;

        /// <summary>Forgets earlier frames, for a camera cut.</summary>
        public void Reset() => Native.vx_view_reset(Raw).Check();

        internal uint ImportTarget(RenderTexture target) =>
            target.enableRandomWrite && target.graphicsFormat == GraphicsFormat.R16G16B16A16_SFloat
                ? resources.Import(ref picture, target)
                : throw new ArgumentException("The target needs four half floats and random write.");

        internal VxFrame Describe(in Frame frame)
        {
            if (frame.Depth == null) throw new ArgumentException("A frame needs a depth texture.");
            if (!Fits(frame.Normals, frame.Depth)) throw new ArgumentException("A frame's normals must have the size of its depth.");
            if (!Fits(frame.Motion, frame.Depth)) throw new ArgumentException("A frame's motion vectors must have the size of its depth.");
            Vector2Int viewport = frame.Viewport;
            VxEffects effects = frame.Effects;
            if (effects.Rows == 0 && effects.Rays == 0)
            {
                VxEffects defaults = VxEffects.For(VxQuality.Balanced);
                (effects.Rows, effects.Rays) = (defaults.Rows, defaults.Rays);
            }
            return new VxFrame
            {
                WorldFromView = frame.CameraToWorld,
                ClipFromView = frame.ClipFromView,
                Effects = effects,
                Width = (uint)frame.Depth.width,
                Height = (uint)frame.Depth.height,
                ViewportWidth = Interop.Size(frame.Viewport.x),
                ViewportHeight = Interop.Size(frame.Viewport.y),
                Depth = resources.Import(ref depth, frame.Depth),
                Normals = resources.Import(ref normals, frame.Normals),
                Motion = resources.Import(ref motion, frame.Motion),
                MotionScale = Conventions.MotionScale(viewport.x > 0 ? viewport.x : frame.Depth.width, viewport.y > 0 ? viewport.y : frame.Depth.height),
                FogGrid = resources.Import(ref fogGrid, frame.FogGrid, TextureDimension.Tex3D),
                EarlierColor = resources.Import(ref earlierColor, frame.EarlierColor),
                Metal = resources.Import(ref metal, frame.Metal),
            };
        }

        static bool Fits(Texture optional, Texture depth) => optional == null || (optional.width == depth.width && optional.height == depth.height);

        private protected override void Destroy()
        {
            Native.vx_view_destroy(Raw);
            foreach (uint number in new[] { depth, normals, motion, fogGrid, earlierColor, metal, picture }) resources.Unimport(number);
        }
    }
}
