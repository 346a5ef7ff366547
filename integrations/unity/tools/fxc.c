// Compiles generated shaders with Microsoft's FXC, as Unity and wgpu do. scripts/check-fxc runs it.
//
// Usage: fxc D3DCOMPILER-DLL FILE...
// A file with `#pragma kernel` is one of Unity's kernels, and a `.wgpu` file one of wgpu's, called `main`.
// Any other is a fragment shader called `main`.

#define COBJMACROS
#include <d3dcompiler.h>
#include <stdio.h>
#include <string.h>

static char source[1 << 20];

static double cpu_seconds(void) {
    FILETIME unused, user;
    GetProcessTimes(GetCurrentProcess(), &unused, &unused, &unused, &user);
    return (user.dwLowDateTime + 4294967296.0 * user.dwHighDateTime) / 1e7;
}

static int compile(pD3DCompile d3d_compile, const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) return perror(path), 0;
    size_t length = fread(source, 1, sizeof source - 1, file);
    fclose(file);
    source[length] = 0;

    char entry[64] = "main";
    char *pragma = strstr(source, "#pragma kernel ");
    if (pragma) {
        sscanf(pragma, "#pragma kernel %63s", entry);
        // Unity takes the line out too.
        memcpy(pragma, "//", 2);
    }
    char *renderers = strstr(source, "#pragma only_renderers ");
    if (renderers) memcpy(renderers, "//", 2);
    int is_wgpus = strstr(path, ".wgpu") != NULL;
    const char *profile = is_wgpus ? "cs_5_1" : pragma ? "cs_5_0" : "ps_5_0";
    ID3DBlob *code = NULL, *messages = NULL;
    double start = cpu_seconds();
    HRESULT result = d3d_compile(source, length, path, NULL, D3D_COMPILE_STANDARD_FILE_INCLUDE, entry,
                                 profile, is_wgpus ? D3DCOMPILE_ENABLE_STRICTNESS : 0, 0, &code, &messages);
    printf("%s %5.1f s %s\n", FAILED(result) ? "FAILED" : "ok    ", cpu_seconds() - start, path);
    // Only Unity shows its user the warnings.
    if (messages && (FAILED(result) || !is_wgpus)) printf("%s", (const char *)ID3D10Blob_GetBufferPointer(messages));
    fflush(stdout);
    return SUCCEEDED(result);
}

int main(int count, char **arguments) {
    HMODULE library = count > 2 ? LoadLibraryA(arguments[1]) : NULL;
    if (!library) return fputs("usage: fxc D3DCOMPILER-DLL FILE...\n", stderr), 2;
    pD3DCompile d3d_compile = (pD3DCompile)(void (*)(void))GetProcAddress(library, "D3DCompile");
    int failures = 0;
    for (int i = 2; i < count; i++) failures += !compile(d3d_compile, arguments[i]);
    return failures > 0;
}
