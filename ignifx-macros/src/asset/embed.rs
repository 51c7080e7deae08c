use std::path::{Path, PathBuf};
use std::{env, fs, io};

use proc_macro2::TokenStream;
use quote::quote;
use syn::LitStr;

/// Expands to a slice of `(address, bytes)`, sorted by address.
pub(crate) fn embed(input: TokenStream) -> syn::Result<TokenStream> {
    let folder: LitStr = syn::parse2(input)?;
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let root = package.join(folder.value());
    let mut found = Vec::new();
    list(&root, "", &mut found).map_err(|cause| {
        let message = format!("IGX-2411: cannot embed the folder {}: {cause}", root.display());
        syn::Error::new(folder.span(), message)
    })?;
    found.sort();
    let files = found.iter().map(|(address, path)| {
        quote!((#address, ::core::include_bytes!(#path) as &[::core::primitive::u8]))
    });
    Ok(quote!(&[#(#files),*]))
}

fn list(folder: &Path, prefix: &str, found: &mut Vec<(String, String)>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with('.') {
            continue;
        }
        if entry.file_type()?.is_dir() {
            list(&entry.path(), &format!("{prefix}{name}/"), found)?;
        } else if entry.path().is_file() {
            found.push((format!("{prefix}{name}"), entry.path().to_string_lossy().into_owned()));
        }
    }
    Ok(())
}
