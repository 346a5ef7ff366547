//! The macro behind `voxlight_plan::wgsl!`, which documents it.

use proc_macro::{TokenStream, TokenTree};

/// The `Module` of a WGSL file, given by its path from the calling file. `Module` and `Shared` must
/// be in scope.
#[proc_macro]
pub fn read_wgsl(input: TokenStream) -> TokenStream {
    let code = expand(input).unwrap_or_else(|reason| format!("compile_error!({reason:?})"));
    code.parse().unwrap_or_default()
}

fn expand(input: TokenStream) -> Result<String, String> {
    let Some(TokenTree::Literal(name)) = input.into_iter().next() else {
        return Err("give the name of a WGSL file".into());
    };
    // An editor may not say which file it is expanding. It needs only the type.
    let Some(caller) = name.span().local_file() else {
        return Ok(format!("Module::new(include_str!({name}))"));
    };
    let path = caller.with_file_name(name.to_string().trim_matches('"'));
    let source = std::fs::read_to_string(&path).map_err(|error| format!("{name}: {error}"))?;
    let [mut modules, mut structs, mut atomic_structs, mut constants] =
        [const { String::new() }; 4];
    for import in source.lines().filter_map(|line| line.strip_prefix("import ")) {
        let layout = |path| format!("<{path} as Shared>::LAYOUT,");
        match import.trim_end().trim_end_matches(';').split(' ').collect::<Vec<_>>()[..] {
            [path] => modules += &format!("&{path},"),
            ["struct", path] => structs += &layout(path),
            ["atomic", "struct", path] => atomic_structs += &layout(path),
            ["const", path] => {
                let constant = path.rsplit("::").next().unwrap_or(path);
                constants += &format!("({constant:?}, {path}),");
            }
            _ => return Err(format!("{name}: cannot read `import {import}`")),
        }
    }
    Ok(format!(
        "Module::new(include_str!({name})).imports(&[{modules}])
            .structs(&[{structs}]).atomic_structs(&[{atomic_structs}]).constants(&[{constants}])"
    ))
}
