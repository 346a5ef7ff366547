//! glTF, as JSON and as GLB. The reader tells them apart by their first bytes.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut bytes = bytes.to_vec();
    // Mends a GLB's lengths, or few changes to its JSON would get past them.
    if let Some(binary) = bytes.windows(4).position(|word| word == b"BIN\0").filter(|&at| at >= 24)
    {
        let length = bytes.len();
        for (at, value) in [(8, length), (12, binary - 24), (binary - 4, length - binary - 4)] {
            bytes[at..at + 4].copy_from_slice(&(value as u32).to_le_bytes());
        }
    }
    voxlight_fuzz::check_scene("a.gltf", &bytes);
});
