using System;
using System.Collections.Generic;
using UnityEngine;

namespace Voxlight
{
    /// <summary>Reads a skinned renderer's bones and blend shapes as the joints and morph weights that a <see cref="Gi"/> poses by.</summary>
    sealed class SkinPose
    {
        readonly SkinnedMeshRenderer skin;
        readonly Transform[] bones;
        readonly Transform rootBone;
        readonly List<Matrix4x4> bindPoses = new List<Matrix4x4>();

        /// <summary>For each blend shape, the weight at which each of its frames is reached. Each frame is a morph target.</summary>
        readonly float[][] frames;

        public readonly Matrix4x4[] Joints;
        public readonly float[] MorphWeights;

        SkinPose(SkinnedMeshRenderer skin, Mesh mesh)
        {
            (this.skin, bones, rootBone) = (skin, skin.bones, skin.rootBone);
            mesh.GetBindposes(bindPoses);
            Joints = new Matrix4x4[bindPoses.Count];
            frames = new float[mesh.blendShapeCount][];
            int targets = 0;
            for (int shape = 0; shape < frames.Length; shape++)
            {
                frames[shape] = new float[mesh.GetBlendShapeFrameCount(shape)];
                for (int frame = 0; frame < frames[shape].Length; frame++) frames[shape][frame] = mesh.GetBlendShapeFrameWeight(shape, frame);
                targets += frames[shape].Length;
            }
            MorphWeights = new float[targets];
        }

        /// <summary>Null where only Unity knows the pose: under Cloth, and where Optimize Game Objects has hidden the bones.</summary>
        public static SkinPose Of(SkinnedMeshRenderer skin, Mesh mesh)
        {
            var pose = new SkinPose(skin, mesh);
            return pose.bones.Length >= pose.Joints.Length && skin.GetComponent("Cloth") == null ? pose : null;
        }

        /// <summary>Whether the renderer has moved to another skeleton. Listing its bones again would make garbage.</summary>
        public bool IsOutdated => !ReferenceEquals(skin.rootBone, rootBone);

        public bool IsEmpty => Joints.Length + MorphWeights.Length == 0;

        /// <summary>Brings both arrays up to date. The joints lead into the renderer's own space.</summary>
        public void Read()
        {
            Matrix4x4 fromWorld = skin.transform.worldToLocalMatrix;
            for (int joint = 0; joint < Joints.Length; joint++)
            {
                Transform bone = bones[joint];
                Joints[joint] = bone != null ? fromWorld * bone.localToWorldMatrix * bindPoses[joint] : Matrix4x4.identity;
            }
            Array.Clear(MorphWeights, 0, MorphWeights.Length);
            for (int shape = 0, first = 0; shape < frames.Length; first += frames[shape++].Length)
            {
                if (frames[shape].Length > 0) Blend(frames[shape], skin.GetBlendShapeWeight(shape), first);
            }
        }

        /// <summary>A shape runs from rest at 0 through its frames, and goes straight on past either end.</summary>
        void Blend(float[] reached, float weight, int first)
        {
            int next = 0;
            while (next < reached.Length - 1 && reached[next] < weight) next++;
            float start = next > 0 ? reached[next - 1] : 0;
            float share = reached[next] != start ? (weight - start) / (reached[next] - start) : 1;
            MorphWeights[first + next] = share;
            if (next > 0) MorphWeights[first + next - 1] = 1 - share;
        }
    }
}
