//! The macros of `ignifx`. Games use them through that crate.

mod asset;

/// Makes a type an asset, which an `Asset<T>` can hold.
///
/// | Option | Meaning |
/// | --- | --- |
/// | `extensions("a", "b.json")` | How its files' names end. It then needs an `impl Load`. |
/// | `name = "…"` | What files and messages call it. The default is the type's name in camelCase. |
/// | `register = false` | Keeps it out of the automatic registry. |
/// | `crate = path` | Where `ignifx` is, if it was renamed. |
#[proc_macro_attribute]
pub fn asset(
    options: proc_macro::TokenStream,
    item: proc_macro::TokenStream,
) -> proc_macro::TokenStream {
    asset::expand(options.into(), item.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn embedded_files(folder: proc_macro::TokenStream) -> proc_macro::TokenStream {
    asset::embed(folder.into()).into()
}
