using System;
using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Voxlight
{
    /// <summary>The steps of <see cref="ProjectSetup"/> for a URP asset. What it makes are sub-assets, which undo removes.</summary>
    static class UniversalSetup
    {
        const string Renderers = "m_RendererDataList", Features = "m_RendererFeatures", FeatureIds = "m_RendererFeatureMap";
        const string Mode = "m_RenderingMode", AccurateNormals = "m_AccurateGbufferNormals";

        /// <summary>Of URP's RenderingMode.</summary>
        const int Forward = 0, Deferred = 1, ForwardPlus = 2;
#if UNITY_6000_1_OR_NEWER
        const int DeferredPlus = 3;
#else
        const int DeferredPlus = Deferred;
#endif

        static readonly Type FeatureType = ProjectSetup.Optional<ScriptableObject>("VoxlightGiFeature");

        /// <summary>None for another pipeline's asset. A 2D renderer has no mode, and is left alone.</summary>
        public static IEnumerable<SetupStep> Steps(Object asset)
        {
            List<Object> renderers = Fields.List(asset, Renderers).FindAll(renderer => Fields.Read(renderer, Mode) != null);
            foreach (Object renderer in renderers.Where(renderer => !HasFeature(renderer)))
                yield return new SetupStep($"Add the renderer feature voxlight GI to {renderer.name}.", () => AddOwnFeature(renderer));

            // A build keeps a variant only if one renderer has all of its features. So each forward one needs a deferred twin.
            foreach (var alike in renderers.Where(renderer => Fields.Read(renderer, Mode) is Forward or ForwardPlus).GroupBy(TwinMode))
            {
                if (renderers.Any(renderer => Fields.Read(renderer, Mode) == alike.Key && Fields.Read(renderer, AccurateNormals) == 0)) continue;
                string text = $"List a {(alike.Key == Deferred ? "Deferred" : "Deferred+")} renderer without Accurate G-buffer Normals in {asset.name}. No camera need use it.";
                yield return new SetupStep(text, () => AddTwin(asset, alike.First()), isForBuilds: true);
            }
        }

        static bool HasFeature(Object renderer) => Fields.List(renderer, Features).Any(feature => feature.GetType() == FeatureType);

        static int TwinMode(Object renderer) => Fields.Read(renderer, Mode) == ForwardPlus ? DeferredPlus : Deferred;

        static void AddOwnFeature(Object renderer)
        {
            // Several assets may list one renderer.
            if (HasFeature(renderer)) return;
            Object feature = ScriptableObject.CreateInstance(FeatureType);
            feature.name = "voxlight GI";
            int drawnUnderRates = Fields.List(renderer, Features).Where(other => other.GetType().Assembly == FeatureType.Assembly).Sum(other => Fields.Read(other, "DrawnLayers") ?? 0);
            Fields.Write(feature, "OpaqueLayers", (Fields.Read(renderer, "m_OpaqueLayerMask") ?? ~0) | drawnUnderRates);
            AddFeature(renderer, feature, renderer);
        }

        static void AddTwin(Object asset, Object renderer)
        {
            Object twin = Object.Instantiate(renderer);
            twin.name = renderer.name + " (G-buffer passes for voxlight)";
            foreach (string list in new[] { Features, FeatureIds }) Fields.Edit(twin, list, field => field.arraySize = 0);
            Fields.Write(twin, Mode, TwinMode(renderer));
            Fields.Write(twin, AccurateNormals, 0);
            Store(twin, asset);
            foreach (Object feature in Fields.List(renderer, Features)) AddFeature(twin, Object.Instantiate(feature), asset);
            Append(asset, Renderers, item => item.objectReferenceValue = twin);
        }

        /// <summary>URP keeps each feature's number in its file beside it, to mend lost references by.</summary>
        static void AddFeature(Object renderer, Object feature, Object file)
        {
            Store(feature, file);
            AssetDatabase.TryGetGUIDAndLocalFileIdentifier(feature, out string _, out long number);
            Append(renderer, FeatureIds, item => item.longValue = number);
            Append(renderer, Features, item => item.objectReferenceValue = feature);
        }

        static void Store(Object made, Object file)
        {
            Undo.RegisterCreatedObjectUndo(made, "Set up voxlight");
            AssetDatabase.AddObjectToAsset(made, file);
        }

        static void Append(Object owner, string list, Action<SerializedProperty> fill) =>
            Fields.Edit(owner, list, field => fill(field.GetArrayElementAtIndex(field.arraySize++)));
    }
}
