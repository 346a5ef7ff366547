using System;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine.Rendering
{
    /// <summary>Draws flat triangles into the bound targets, by a ray through each sample. The bottom row comes first.</summary>
    static class Rasterizer
    {
        /// <summary>Direct3D's pattern of four samples, in sixteenths of a pixel.</summary>
        static readonly (int x, int y)[] Pattern = [(-2, -6), (6, -2), (-6, 2), (2, 6)];

        public static IEnumerable<Vector3> Corners(Renderer renderer, int material)
        {
            var skin = renderer as SkinnedMeshRenderer;
            Mesh mesh = skin?.sharedMesh ?? renderer.GetComponent<MeshFilter>().sharedMesh;
            return mesh.IndicesOf(material + ((renderer as MeshRenderer)?.subMeshStartIndex ?? 0))
                .Select(index => renderer.localToWorldMatrix.MultiplyPoint(skin?.Posed(index) ?? mesh.Positions[index]));
        }

        /// <summary>What the Standard shader's deferred pass writes. No material reflects nothing.</summary>
        public static Color[] Encode(Material material, Vector3 normal)
        {
            float Number(string name) => material.HasProperty(Shader.PropertyToID(name)) ? material.GetFloat(Shader.PropertyToID(name)) : 0;
            var packed = new Color(normal.x + 1, normal.y + 1, normal.z + 1, 2) / 2;
            if (material == null) return [default, default, packed];
            (Color color, float metallic) = (material.color.linear, Number("_Metallic"));
            return [(color * (0.96f * (1 - metallic))) with { a = 1 }, (Color.white * (0.04f * (1 - metallic)) + color * metallic) with { a = Number("_Glossiness") }, packed];
        }

        /// <summary>A normal as URP and HDRP pack it, in two coordinates of 12 bits.</summary>
        public static Color Octahedral(Vector3 normal, float alpha)
        {
            Vector3 flat = normal / (Math.Abs(normal.x) + Math.Abs(normal.y) + Math.Abs(normal.z));
            float fold = Math.Max(-flat.z, 0);
            int Twelve(float part) => (int)((part + Math.Sign(part) * fold + 1) / 2 * 4095.5f);
            (int x, int y) = (Twelve(flat.x), Twelve(flat.y));
            return new Color(x & 255, y & 255, (x >> 8) | (y >> 8 << 4), 255 * alpha) / 255;
        }

        /// <summary>`shade` gives each target's colour from the normal. Back faces are culled.</summary>
        public static void Draw(Camera camera, IEnumerable<Vector3> corners, Func<Vector3, Color[]> shade)
        {
            RenderTexture depthTarget = Drawing.Depth;
            (int width, int height) = (depthTarget.width, depthTarget.height);
            Color[] depths = depthTarget.Pixels;
            Color[][] targets = [.. Drawing.Colors.Select(target => target.Pixels)];
            Vector3[][] triangles = [.. corners.Chunk(3)];
            for (int layer = 0; layer < depthTarget.Slices * depthTarget.Samples; layer++)
            {
                (int x, int y) offset = depthTarget.Samples > 1 ? Pattern[layer / depthTarget.Slices] : default;
                (Matrix4x4 view, Matrix4x4 projection) = camera.EyeMatrices(layer % depthTarget.Slices);
                Matrix4x4 unproject = projection.inverse;
                foreach (Vector3[] triangle in triangles)
                {
                    Color[] colors = shade(Vector3.Cross(triangle[1] - triangle[0], triangle[2] - triangle[0]).normalized);
                    Vector3[] seen = Array.ConvertAll(triangle, view.MultiplyPoint);
                    for (int pixel = 0; pixel < width * height; pixel++)
                    {
                        float x = 2 * (pixel % width + 0.5f + offset.x / 16f) / width - 1, y = 2 * (pixel / width + 0.5f + offset.y / 16f) / height - 1;
                        Vector3 near = unproject.MultiplyPoint(new(x, y, -1));
                        if (Hit(seen, near, unproject.MultiplyPoint(new(x, y, 0)) - near) is not Vector3 point) continue;
                        Vector4 clip = projection * new Vector4(point.x, point.y, point.z, 1);
                        float depth = (SystemInfo.usesReversedZBuffer ? clip.w - clip.z : clip.w + clip.z) / (2 * clip.w);
                        int sample = layer * width * height + pixel;
                        if (!Drawing.IsNoFarther(depth, depths[sample].r)) continue;
                        depths[sample].r = depth;
                        for (int index = 0; index < targets.Length; index++) targets[index][sample] = colors[index];
                    }
                }
            }
            for (int index = 0; index < targets.Length; index++) Drawing.Colors[index].Pixels = targets[index];
            depthTarget.Pixels = depths;
        }

        /// <summary>Möller and Trumbore's test. View space is mirrored, so a front face has a negative determinant.</summary>
        static Vector3? Hit(Vector3[] triangle, Vector3 origin, Vector3 direction)
        {
            (Vector3 first, Vector3 second, Vector3 from) = (triangle[1] - triangle[0], triangle[2] - triangle[0], origin - triangle[0]);
            (Vector3 p, Vector3 q) = (Vector3.Cross(direction, second), Vector3.Cross(from, first));
            float determinant = Vector3.Dot(first, p);
            (float u, float v, float t) = new Vector3(Vector3.Dot(from, p), Vector3.Dot(direction, q), Vector3.Dot(second, q)) / determinant;
            return determinant < 0 && u >= -1e-5f && v >= -1e-5f && u + v <= 1 + 1e-5f && t > 0 ? origin + direction * t : null;
        }
    }
}
