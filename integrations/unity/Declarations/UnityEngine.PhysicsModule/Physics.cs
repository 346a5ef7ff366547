namespace UnityEngine
{
    public partial class MeshCollider : Component
    {
        public extern Mesh sharedMesh { get; set; }
    }
}
