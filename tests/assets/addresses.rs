use std::path::Path;

use ignifx::assets::{AssetRoot, LoadState};
use ignifx::prelude::*;
use ignifx::{Code, embed_assets};
use proptest::prelude::*;

use crate::fixture::*;

#[test]
fn spellings_of_one_address_share_a_handle() {
    let project = Project::new(&[("talk/café.txt", "hi")]);
    let clean = project.load_now::<Text>("talk/café.txt").unwrap();
    for typed in [
        "talk\\café.txt",
        "./talk//café.txt",
        " talk/café.txt\n",
        "other/../talk/café.txt",
        ".\\talk\\café.txt",
        "talk/cafe\u{301}.txt",
        "talk/café.txt#",
    ] {
        assert_eq!(project.load::<Text>(typed), clean, "{typed:?}");
    }
    assert_eq!(clean.address(), Some("talk/café.txt"));
}

#[test]
fn names_that_windows_or_macos_would_accept_are_found() {
    let project = Project::new(&[("Talk/Hello.TXT", "hi"), ("cafe\u{301}.txt", "decomposed")]);
    let asset = project.load_any("talk/hello.Txt").unwrap();
    project.wait(&asset).unwrap();
    assert_eq!(text(&asset.downcast().unwrap()), "hi");
    assert_eq!(text(&project.load_now("café.txt").unwrap()), "decomposed");
}

#[test]
#[cfg(target_os = "linux")]
fn a_name_that_fits_two_files_is_not_guessed() {
    let project = Project::new(&[("ab.txt", "lower"), ("AB.txt", "upper")]);
    assert_eq!(text(&project.load_now("AB.txt").unwrap()), "upper");
    let error = project.load_now::<Text>("Ab.txt").unwrap_err();
    assert_says(&error, r#"could be "AB.txt" or "ab.txt""#);
}

#[test]
fn an_address_outside_the_root_is_refused_at_once() {
    let folder = Folder::new(&[("secret.txt", "no"), ("root/a.txt", "yes")]);
    let app = app_with(AssetOptions::new().root(folder.dir.path().join("root"))).unwrap();
    let assets = app.world().assets();
    let absolute = folder.dir.path().join("secret.txt");
    for (address, why) in [
        ("../secret.txt", "leaves the asset root"),
        ("a/../../secret.txt", "leaves the asset root"),
        ("..\\secret.txt", "leaves the asset root"),
        (absolute.to_str().unwrap(), "is absolute"),
        ("C:\\game\\a.txt", "is absolute"),
        ("file:///a.txt", "is a URL"),
        ("folder\textures.txt", "backslash"),
        ("", "names no file"),
    ] {
        let error = assets.load::<Text>(address).error().unwrap();
        assert_eq!(error.code(), Code::BAD_ADDRESS);
        assert_says(&error, why);
        assert_eq!(assets.load_any(address).unwrap_err().code(), Code::BAD_ADDRESS);
    }
}

#[test]
#[cfg(unix)]
fn a_link_is_followed_only_within_the_root() {
    use std::os::unix::fs::symlink;
    let folder = Folder::new(&[("secret.txt", "no"), ("root/a.txt", "yes")]);
    let base = folder.dir.path();
    symlink(base.join("secret.txt"), base.join("root/out.txt")).unwrap();
    symlink(base.join("root/a.txt"), base.join("root/in.txt")).unwrap();
    symlink(base.join("root"), base.join("linked")).unwrap();
    let app = app_with(AssetOptions::new().root(base.join("linked"))).unwrap();
    let assets = app.world().assets();
    assert_eq!(text(&assets.load_now("in.txt").unwrap()), "yes");
    assert_eq!(
        cause_code(&assets.load_now::<Text>("out.txt").unwrap_err()),
        Some(Code::BAD_ADDRESS)
    );
}

#[test]
fn a_missing_file_suggests_the_nearest() {
    let project = Project::new(&[("talk/hello.txt", "hi")]);
    for typed in ["talk/helo.txt", "hello.txt", "assets/talk/hello.txt", "talk/hello"] {
        let error = project.load_now::<Text>(typed).unwrap_err();
        assert_eq!(cause_code(&error), Some(Code::ASSET_NOT_FOUND));
        assert_says(&error, r#"did you mean "talk/hello.txt"?"#);
    }
    assert_says(&project.load_now::<Text>("talk").unwrap_err(), "is not a file");
}

#[test]
fn a_missing_root_is_named() {
    let app = app_with(AssetOptions::new().root("no-such-folder")).unwrap();
    let assets = app.world().assets();
    assert_says(&assets.load_now::<Text>("a.txt").unwrap_err(), "no-such-folder, which is not");
}

#[test]
fn the_default_root_is_the_assets_folder_of_the_package() {
    let expected = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets");
    assert_eq!(AssetRoot::default().folders().next(), Some(expected));
}

#[test]
fn an_embedded_root_serves_files_and_their_dependencies() {
    let app = app_with(AssetOptions::new().root(embed_assets!("assets/embedded"))).unwrap();
    let assets = app.world().assets();
    let list = assets.load_now::<List>("all.list").unwrap();
    assert_eq!(text(&list.value().unwrap().0[0].downcast().unwrap()), "hello from the binary");
    assert_eq!(assets.root().folders().count(), 0);
    assert_says(&assets.load_now::<List>("al.list").unwrap_err(), r#"did you mean "all.list"?"#);
}

#[test]
fn a_root_falls_back_on_another_for_the_files_it_lacks() {
    let folder = Folder::new(&[("talk/greeting.txt", "hello from a mod")]);
    let root = AssetRoot::folder(folder.dir.path()).or(embed_assets!("assets/embedded"));
    assert!(root.contains("all.list") && !root.contains("talk"));
    let app = app_with(AssetOptions::new().root(root)).unwrap();
    let assets = app.world().assets();
    let list = assets.load_now::<List>("all.list").unwrap();
    assert_eq!(text(&list.value().unwrap().0[0].downcast().unwrap()), "hello from a mod");
}

#[test]
fn a_fragment_is_not_part_of_the_location() {
    #[asset(extensions("anchor"))]
    struct Anchor(String);

    impl Load for Anchor {
        fn load(file: &mut AssetFile) -> Result<Self, LoadError> {
            Ok(Self(format!("{} {:?} {}", file.address(), file.fragment(), file.sibling("b"))))
        }
    }

    let project = Project::new(&[("in/a.anchor", "")]);
    let anchor = project.load_now::<Anchor>("in/a.anchor#x/y").unwrap();
    assert_eq!(anchor.value().unwrap().0, r#"in/a.anchor Some("x/y") in/b"#);
}

proptest! {
    #![proptest_config(ignifx_tests::seeded(64))]

    #[test]
    fn no_address_reaches_a_file_outside_the_root(
        pieces in prop::collection::vec(prop::sample::select(
            &["..", "../", "..\\", "/", "\\", ".", "root", "root/", "#", " "][..]
        ), 0..7)
    ) {
        let folder = Folder::new(&[("a.txt", "outside"), ("root/a.txt", "inside")]);
        let app = app_with(folder.options().root(folder.dir.path().join("root"))).unwrap();
        let assets = app.world().assets();
        let asset = assets.load::<Text>(&(pieces.concat() + "a.txt"));
        match assets.wait(&asset) {
            Ok(()) => prop_assert_eq!(text(&asset), "inside"),
            Err(_) => prop_assert_eq!(asset.state(), LoadState::Failed),
        }
    }
}
