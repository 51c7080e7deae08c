//! Handles come back by address, loaded; what was made in code comes back by value.

use ignifx::assets::{AnyAsset, AssetBatch, AssetRoot, LoadState};
use ignifx::capture::ChangeKind;
use ignifx::prelude::*;
use ignifx_tests::{code, run};

use crate::{continues_exactly, reloaded};

#[asset(extensions("verse"))]
struct Verse(String);

impl Load for Verse {
    fn load(file: &mut AssetFile) -> Result<Self, LoadError> {
        Ok(Self(String::from_utf8(file.bytes()?)?))
    }
}

#[asset]
#[derive(Capture)]
struct Song {
    tempo: u32,
    words: Asset<Verse>,
    reprise: Asset<Song>,
}

#[resource]
struct Shelf {
    verse: Asset<Verse>,
    songs: Vec<Asset<Song>>,
    any: AnyAsset,
    batch: AssetBatch,
    read: String,
}

pub fn library() -> AppBuilder {
    let root = AssetRoot::embedded(&[("a.verse", b"alpha"), ("b.verse", b"beta")]);
    App::builder().strict().assets(AssetOptions::new().root(root))
}

pub fn browse(world: &mut World, _: f32) -> Result {
    let (assets, frame) = (world.assets(), world.time().frame_count());
    if frame == 2 {
        let (verse, any, batch) =
            (assets.load("a.verse"), assets.load_any("b.verse")?, assets.load_all(["b.verse"])?);
        *world.resource_mut() = Shelf { verse, any, batch, ..Shelf::default() };
    } else if frame > 2 {
        let shelf = world.resource::<Shelf>();
        let reprise = shelf.songs.last().cloned().unwrap_or_default();
        let song = assets.add(Song { tempo: frame as u32, words: shelf.verse.clone(), reprise });
        let shelf = world.resource_mut::<Shelf>();
        shelf.read += &shelf.verse.value()?.0;
        shelf.songs.push(song);
    }
    Ok(())
}

#[test]
fn files_and_made_assets_continue_exactly() {
    let game = || library().system(Phase::Update, browse);
    let mut app = continues_exactly(game, 5);
    let other = reloaded(&mut app, game());
    let shelf = other.world().resource::<Shelf>();
    assert_eq!(shelf.read, "alphaalphaalpha");
    assert_eq!(shelf.any.downcast::<Verse>().unwrap().value().unwrap().0, "beta");
    assert!(shelf.batch.is_done());
    let last = shelf.songs[2].value().unwrap();
    assert_eq!((last.tempo, &last.reprise, &last.words), (5, &shelf.songs[1], &shelf.verse));
}

#[test]
fn a_snapshot_keeps_its_assets_loaded() {
    let mut app = library().build().unwrap();
    app.world_mut().resource_mut::<Shelf>().verse =
        app.world().assets().load_now("a.verse").unwrap();
    let snapshot = app.snapshot().unwrap();
    *app.world_mut().resource_mut() = Shelf::default();
    assert_eq!(app.world().assets().unload_unused(), 0);
    app.restore(&snapshot).unwrap();
    assert!(app.world().resource::<Shelf>().verse.is_loaded());
}

#[test]
fn a_cancelled_load_stays_cancelled() {
    let mut app = library().build().unwrap();
    let mut verse = app.world().assets().load::<Verse>("a.verse");
    verse.cancel();
    app.world_mut().resource_mut::<Shelf>().verse = verse;
    let other = reloaded(&mut app, library());
    assert_eq!(code(other.world().resource::<Shelf>().verse.error().map_or(Ok(()), Err)), 502);
}

#[test]
fn a_file_that_is_gone_is_reported_and_fails_its_handles() {
    let mut app = library().system(Phase::Update, browse).build().unwrap();
    run(&mut app, 3);
    let root = AssetRoot::embedded(&[("b.verse", b"beta")]);
    let mut other = App::builder().assets(AssetOptions::new().root(root)).build().unwrap();
    let report = other.load_from_bytes(&app.save_to_bytes().unwrap(), Default::default()).unwrap();
    assert_eq!(Vec::from_iter(report.changes.iter().map(|it| it.kind)), [ChangeKind::AssetFailed]);
    assert!(report.changes[0].message.contains("a.verse"), "{report:?}");
    assert_eq!(other.world().resource::<Shelf>().verse.state(), LoadState::Failed);
}

#[test]
fn a_made_asset_that_is_not_capture_needs_an_address_to_be_saved() {
    let mut app = library().build().unwrap();
    app.world_mut().resource_mut::<Shelf>().verse = app.world().assets().add(Verse("x".into()));
    app.snapshot().unwrap();
    assert_eq!(code(app.save_to_bytes()), 2850);

    let add = |world: &mut World| world.assets().add_at("memory:motto", Verse("onward".into()));
    app.world_mut().resource_mut::<Shelf>().verse = add(app.world_mut()).unwrap();
    let other = reloaded(&mut app, library().setup(move |world| add(world).map(drop)));
    assert_eq!(other.world().resource::<Shelf>().verse.value().unwrap().0, "onward");
}

#[cfg(feature = "window")]
#[test]
fn meshes_materials_and_textures_made_in_code_come_back() {
    use ignifx::window::{Texture, Vertex};

    let mut app = App::headless();
    let world = app.world_mut();
    let corners = Vec3::AXES.map(|it| Vertex::new(it, Vec3::Y, Vec2::ONE)).to_vec();
    let mesh = world.assets().add(Mesh::new(corners.clone(), vec![[2, 0, 1]]).unwrap());
    let base_color_texture = world.assets().add(Texture::new(2, 1, vec![[9; 4]; 2]).unwrap());
    let material =
        world.assets().add(Material { base_color_texture, ..Material::flat(Color::RED) });
    world.resource_mut::<Shelf>().batch =
        [AnyAsset::from(mesh), material.into()].into_iter().collect();

    let mut other = reloaded(&mut app, App::builder());
    assert_eq!(other.state_hash().unwrap(), app.state_hash().unwrap());
    let assets = other.world().resource::<Shelf>().batch.assets();
    let mesh = assets[0].downcast::<Mesh>().unwrap().value().unwrap();
    assert_eq!((mesh.vertices(), mesh.triangles()), (&corners[..], &[[2, 0, 1]][..]));
    let material = assets[1].downcast::<Material>().unwrap().value().unwrap();
    assert_eq!(
        (material.base_color, material.base_color_texture.value().unwrap().width()),
        (Color::RED, 2)
    );
}

#[script]
struct Reader {
    read: String,
}

#[script]
impl Reader {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::read_on());
    }

    coroutine!(
        #[saved]
        fn read_on(&mut self, cx: &mut Ctx) {
            let first: Asset<Verse> = (yield cx.assets().load::<Verse>("a.verse")).unwrap();
            let batch: AssetBatch = cx.assets().load_all(["b.verse"]).unwrap();
            (yield batch).unwrap();
            self.read = first.value().unwrap().0.clone();
        }
    );
}

#[test]
fn waits_on_loads_continue_exactly() {
    let add_reader = |world: &mut World| {
        let reader = world.spawn("Reader");
        world.add(reader, Reader::default()).map(drop)
    };
    let app = continues_exactly(|| library().setup(add_reader), 5);
    assert_eq!(app.world().query::<Reader>().next().unwrap().1.read, "alpha");
}

#[resource]
struct Jukebox {
    set: std::collections::HashSet<Asset<Song>>,
    plays: std::collections::HashMap<(Asset<Song>, bool), u32>,
}

fn compose(world: &mut World, _: f32) {
    for tempo in 0..8 {
        let song =
            world.assets().add(Song { tempo, words: Asset::default(), reprise: Asset::default() });
        let jukebox = world.resource_mut::<Jukebox>();
        if tempo % 2 == 0 {
            jukebox.set.insert(song);
        } else {
            jukebox.plays.insert((song, true), tempo);
        }
    }
}

#[test]
fn hash_tables_of_made_assets_continue_exactly() {
    let app = continues_exactly(|| library().system(Phase::Update, compose), 3);
    assert_eq!(app.world().resource::<Jukebox>().set.len(), 12);
}
