using System;
using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.Rendering;
using Object = UnityEngine.Object;

namespace Voxlight
{
    /// <summary>Something that stands between a project and its light.</summary>
    sealed class SetupStep
    {
        public readonly string Text;

        /// <summary>Does it, with undo. Null where the choice is the user's.</summary>
        public readonly Action Do;

        /// <summary>Whether it matters only in builds, which strip the G-buffer passes of a pipeline that is only forward.</summary>
        public readonly bool IsForBuilds;

        public SetupStep(string text, Action action = null, bool isForBuilds = false) => (Text, Do, IsForBuilds) = (text, action, isForBuilds);
    }

    /// <summary>Finds what the project and the open scene lack, and adds it. Assets are read by field name, so that no pipeline's package is needed.</summary>
    static class ProjectSetup
    {
        /// <summary>Of HDRP's SupportedLitShaderMode.</summary>
        const int ForwardOnly = 1, Both = 3;

        [MenuItem("Window/voxlight/Set Up Project")]
        public static void Run()
        {
            Undo.IncrementCurrentGroup();
            int group = Undo.GetCurrentGroup();
            foreach (SetupStep step in Steps().Where(step => step.Do != null).ToList())
            {
                step.Do();
                Debug.Log("voxlight has done this: " + step.Text);
            }
            Undo.SetCurrentGroupName("Set up voxlight");
            Undo.CollapseUndoOperations(group);
            AssetDatabase.SaveAssets();
        }

        /// <summary>For the open scene and the project, in the order of doing.</summary>
        public static IEnumerable<SetupStep> Steps() => ForScene().Concat(ForProject());

        public static IEnumerable<SetupStep> ForProject()
        {
            PlayerSettings player = Resources.FindObjectsOfTypeAll<PlayerSettings>()[0];
            if (Executor.Obstacle is string obstacle) yield return new SetupStep($"voxlight cannot run: {obstacle}.");
            if (PlayerSettings.colorSpace != ColorSpace.Linear)
                yield return new SetupStep("Set Color Space to Linear in the Player settings.", () => Change(player, () => PlayerSettings.colorSpace = ColorSpace.Linear));
            if (Pipeline.Kind == PipelineKind.BuiltIn && GraphicsSettings.GetShaderMode(BuiltinShaderType.DeferredShading) == BuiltinShaderMode.Disabled)
            {
                yield return new SetupStep(
                    "Set Deferred to Built-in Shader in the Graphics settings. Cameras can stay forward.",
                    () => Change(GraphicsSettings.GetGraphicsSettings(), () => GraphicsSettings.SetShaderMode(BuiltinShaderType.DeferredShading, BuiltinShaderMode.UseBuiltin)),
                    isForBuilds: true);
            }
            if (Pipeline.Kind != PipelineKind.BuiltIn && Fields.Read(player, "strictShaderVariantMatching") == 1)
                yield return new SetupStep("Turn Strict Shader Variant Matching off in the Player settings. A build may keep only a G-buffer variant that is near the one drawn.", null, isForBuilds: true);
            // Each quality level may have an asset of its own.
            foreach (RenderPipelineAsset asset in GraphicsSettings.allConfiguredRenderPipelines.Where(asset => asset != null).Distinct())
            {
                foreach (SetupStep step in UniversalSetup.Steps(asset).Concat(ForHighDefinition(asset))) yield return step;
            }
        }

        static IEnumerable<SetupStep> ForHighDefinition(RenderPipelineAsset asset)
        {
            const string customPass = "m_RenderPipelineSettings.supportCustomPass", litMode = "m_RenderPipelineSettings.supportedLitShaderMode";
            if (Fields.Read(asset, customPass) == 0) yield return new SetupStep($"Turn Custom Pass on in {asset.name}.", () => Fields.Write(asset, customPass, 1));
            if (Fields.Read(asset, litMode) == ForwardOnly)
                yield return new SetupStep($"Set Lit Shader Mode to Both in {asset.name}. Cameras can stay forward.", () => Fields.Write(asset, litMode, Both), isForBuilds: true);
        }

        static IEnumerable<SetupStep> ForScene()
        {
            if (VoxlightGi.Active == null)
            {
                yield return new SetupStep("Add the component voxlight GI to the scene.", () =>
                {
                    var made = new GameObject("voxlight GI");
                    made.AddComponent<VoxlightGi>();
                    Undo.RegisterCreatedObjectUndo(made, "Add voxlight GI");
                });
            }
            if (Pipeline.Kind == PipelineKind.HighDefinition)
            {
                Type passes = Optional<MonoBehaviour>("VoxlightGiPasses");
                if (VoxlightGi.Active == null || VoxlightGi.Active.GetComponent(passes) == null)
                    yield return new SetupStep("Add the component voxlight GI Passes (HDRP) beside voxlight GI.", () => Undo.AddComponent(VoxlightGi.Active.gameObject, passes));
                yield break;
            }
            if (LightmapSettings.lightmaps.Length > 0 || (LightmapSettings.lightProbes != null && LightmapSettings.lightProbes.count > 0))
                yield return new SetupStep("The scene has lightmaps or light probes, whose light counts beside voxlight's. Clear the baked data in the Lighting window.");
            if (HasReflectionProbes && VoxlightGi.Active != null && VoxlightGi.Active.Settings.Reflections != Reflections.Off)
                yield return new SetupStep("The scene's reflection probes count beside voxlight's reflections. Disable them, or set Reflections to Off.");
            if (SkyFollower.Skybox != null && RenderSettings.ambientIntensity == 0)
                yield return new SetupStep("Raise the environment's Intensity Multiplier in the Lighting window. voxlight turns it off by itself, and shade is black wherever it does not run.");
        }

        /// <summary>One of the package's types that exist only beside their pipeline.</summary>
        public static Type Optional<TBase>(string name) => TypeCache.GetTypesDerivedFrom<TBase>().FirstOrDefault(type => type.Name == name && type.Namespace == nameof(Voxlight));

        static bool HasReflectionProbes => Resources.FindObjectsOfTypeAll<ReflectionProbe>().Any(probe => probe.isActiveAndEnabled && probe.gameObject.scene.IsValid() && probe.gameObject.hideFlags == HideFlags.None);

        static void Change(Object settings, Action change)
        {
            Undo.RecordObject(settings, "Set up voxlight");
            change();
            EditorUtility.SetDirty(settings);
        }
    }

    /// <summary>An object's serialized fields, by path. Writing them can be undone.</summary>
    static class Fields
    {
        /// <summary>A number, an enum, a layer mask or a flag. Null if there is no such field.</summary>
        public static int? Read(Object owner, string path)
        {
            using var fields = new SerializedObject(owner);
            SerializedProperty field = fields.FindProperty(path);
            return field?.propertyType == SerializedPropertyType.Boolean ? Convert.ToInt32(field.boolValue) : field?.intValue;
        }

        public static void Write(Object owner, string path, int value) => Edit(owner, path, field =>
        {
            if (field.propertyType == SerializedPropertyType.Boolean) field.boolValue = value != 0;
            else field.intValue = value;
        });

        /// <summary>The objects in a list that still exist. None if there is no such field.</summary>
        public static List<Object> List(Object owner, string path)
        {
            using var fields = new SerializedObject(owner);
            SerializedProperty list = fields.FindProperty(path);
            return Enumerable.Range(0, list?.arraySize ?? 0).Select(index => list.GetArrayElementAtIndex(index).objectReferenceValue).Where(item => item != null).ToList();
        }

        public static void Edit(Object owner, string path, Action<SerializedProperty> edit)
        {
            using var fields = new SerializedObject(owner);
            edit(fields.FindProperty(path));
            fields.ApplyModifiedProperties();
        }
    }
}
