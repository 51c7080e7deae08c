#!/usr/bin/env python3
"""Asks rust-analyzer, over LSP, what an editor would ask inside `coroutine!` and `#[script]`.

Usage: .ci/editor.py FOLDER. It writes a game there, and fails unless every answer is right.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# A case replaces one of the comments in capitals.
GAME = """use ignifx::prelude::*;

#[script]
pub struct Boss {
    health: i32,
    waypoints: Vec<Vec3>,
    hit: Signal<Vec3>,
}

#[script]
impl Boss {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::fight(3));
        /*CALLBACK*/
        self.start_coroutine(cx, coroutine!(move |this, cx| {
            yield;
            /*CLOSURE*/
            this.heal(1);
            cx.destroy_entity();
        }));
    }

    fn heal(&mut self, amount: i32) {
        self.health += amount;
    }

    coroutine!(
        fn fight(&mut self, cx: &mut Ctx, mut rounds: u32) -> Result {
            let home = cx.position();
            /*START*/
            yield wait_until(|| self.health < 50);
            while rounds > 0 {
                let push = yield self.hit.next();
                /*LOOP*/
                rounds -= 1;
                cx.set_position(home + push);
            }
            match yield first_of((Self::aim(), wait_seconds(3.0))) {
                Winner::First(target) => self.waypoints.push(target),
                Winner::Second(()) => return Ok(()),
            }
            yield cx.tween(tween!(Transform.local_scale => Vec3::ZERO, 0.2))?;
            /*END*/
            Ok(())
        }
    );

    coroutine!(
        fn aim(&self) -> Vec3 {
            yield;
            self.waypoints[0]
        }

        fn reload(&mut self, cx: &mut Ctx, quiver: &mut Quiver) {
            let spot = yield self.aim();
            let taken = yield self.gather(cx, spot);
            /*SIBLING*/
            quiver.arrows += taken;
            self.start_coroutine(cx, self.fight(cx, 1));
        }
    );
}

#[component]
struct Quiver {
    arrows: u32,
}

#[coroutines]
impl Boss {
    coroutine!(
        fn gather(&mut self, cx: &mut Ctx, at: Vec3) -> u32 {
            yield;
            cx.set_position(at);
            1
        }
    );
}

coroutine!(
    pub fn waves(world: &mut World) {
        yield;
        /*FREE*/
        world.spawn("Wave");
    }
);
"""

# The place, what is typed there with `$` for the cursor, and a name that must be offered.
COMPLETIONS = [
    ("CALLBACK", "self.$", "health"),
    ("CALLBACK", "cx.$", "position"),
    ("CALLBACK", "Self::$", "fight"),
    ("CALLBACK", "if self.hea$ {}", "health"),
    ("CALLBACK", "let at = cx.position(); at.$", "distance"),
    ("CALLBACK", "self.start_coroutine(cx, Self::$);", "aim"),
    ("START", "self.$", "health"),
    ("START", "cx.$", "position"),
    ("START", "self.he$;", "heal"),
    ("START", "home.$", "distance"),
    ("START", "rounds.$", "pow"),
    ("START", "let next = self.$", "waypoints"),
    ("START", "ho$", "home"),
    ("LOOP", "self.$", "health"),
    ("LOOP", "cx.$", "position"),
    ("LOOP", "home.$", "distance"),
    ("LOOP", "push.$", "distance"),
    ("LOOP", "self.waypoints.$", "push"),
    ("LOOP", "yield self.$", "hit"),
    ("LOOP", "yield self.hit.$;", "next"),
    ("LOOP", "yield Self::$", "aim"),
    ("LOOP", "yield wait_$", "wait_seconds"),
    ("LOOP", "yield wait_seconds(cx.$);", "position"),
    ("LOOP", "yield wait_until(|| self.$);", "health"),
    ("LOOP", "yield first_of((self.$, wait_seconds(1.0)));", "hit"),
    ("LOOP", "yield tween!(Transform.local_scale => home.$, 0.2);", "distance"),
    ("LOOP", "yield tween!(Transform.local_scale => home.di$, 0.2);", "distance"),
    ("LOOP", "if self.$ { yield; }", "health"),
    ("LOOP", "if cx.$", "position"),
    ("END", "while self.$ { yield; }", "health"),
    ("END", "for point in self.$ { yield; }", "waypoints"),
    ("END", "for point in self.waypoints.clone() { yield; point.$ }", "distance"),
    ("END", "match self.$ { _ => yield }", "health"),
    ("END", "let target = yield Self::aim(); target.$;", "distance"),
    ("END", "if let Winner::First(at) = yield first_of((Self::aim(), Self::aim())) { at.$ }", "distance"),
    ("END", 'println!("{}", self.$);', "health"),
    ("SIBLING", "quiver.$", "arrows"),
    ("SIBLING", "spot.$", "distance"),
    ("CLOSURE", "this.$", "health"),
    ("CLOSURE", "cx.$", "position"),
    ("FREE", "world.$", "spawn"),
]

# Text of the game with `$` for the cursor, and what hovering there must show.
HOVERS = [
    ("self.hea$lth += amount", "health: i32"),
    ("|| self.hea$lth", "health: i32"),
    ("cx.set_pos$ition(home", "fn set_position"),
    ("(ho$me + push", "home: Vec3"),
    ("home + pu$sh", "push: Vec3"),
    ("push(tar$get)", "target: Vec3"),
    ("this.he$al(1)", "fn heal"),
]

# The same, and text of the line that it must lead to.
DEFINITIONS = [
    ("Self::fi$ght(3)", "fn fight"),
    ("Self::a$im(), wait", "fn aim"),
    ("yield self.h$it", "hit: Signal"),
    ("(ho$me + push", "let home"),
    ("rou$nds -= 1", "mut rounds"),
    ("this.he$al(1)", "fn heal"),
]


class Server:
    def __init__(self, folder: Path) -> None:
        self.uri = (folder / "src/lib.rs").as_uri()
        self.count = 0
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(["rust-analyzer"], cwd=folder, stdin=pipe, stdout=pipe)
        # The workspace's own build of the macros serves, so that nothing is built twice.
        build = ["cargo", "check", f"--manifest-path={ROOT}/Cargo.toml", "--package=ignifx"]
        build += ["--no-default-features", "--message-format=json"]
        options = {
            "checkOnSave": False,
            "cachePriming": {"enable": False},
            "cargo": {"buildScripts": {"overrideCommand": build, "useRustcWrapper": False}},
            "diagnostics": {"experimental": {"enable": True}},
        }
        capabilities = {"experimental": {"serverStatusNotification": True}}
        self.ask("initialize", rootUri=folder.as_uri(), capabilities=capabilities, initializationOptions=options)
        self.tell("initialized")
        while not self.read().get("params", {}).get("quiescent"):
            pass
        self.tell("textDocument/didOpen", textDocument={"uri": self.uri, "languageId": "rust", "version": 0, "text": GAME})

    def send(self, **message: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def read(self) -> dict:
        header = self.process.stdout.readline()
        if not header:
            sys.exit("rust-analyzer has ended")
        self.process.stdout.readline()
        return json.loads(self.process.stdout.read(int(header.split(b":")[1])))

    def tell(self, method: str, **params: object) -> None:
        self.send(method=method, params=params)

    def ask(self, method: str, **params: object) -> dict | list | None:
        self.count += 1
        self.send(id=self.count, method=method, params=params)
        while "method" in (answer := self.read()) or answer["id"] != self.count:
            pass
        # The server drops a request when what it has loaded changes meanwhile.
        if answer.get("error", {}).get("code") in (-32801, -32802):
            return self.ask(method, **params)
        return answer.get("result")

    def ask_about(self, method: str, text: str) -> dict | list | None:
        """Makes `text` the file's, and asks about the place of its `$`."""
        document = {"uri": self.uri, "version": self.count}
        self.tell("textDocument/didChange", textDocument=document, contentChanges=[{"text": text.replace("$", "")}])
        lines = text.split("$")[0].split("\n")
        position = {"line": len(lines) - 1, "character": len(lines[-1])}
        return self.ask(f"textDocument/{method}", textDocument=document, position=position)


def completes(server: Server, place: str, typed: str, name: str) -> bool:
    answer = server.ask_about("completion", GAME.replace(f"/*{place}*/", typed)) or {}
    return any(item.get("filterText", item["label"]) == name for item in answer.get("items", []))


def with_cursor(text: str) -> str:
    return GAME.replace(text.replace("$", ""), text, 1)


def hovers(server: Server, text: str, shown: str) -> bool:
    return shown in json.dumps(server.ask_about("hover", with_cursor(text)))


def leads(server: Server, text: str, line: str) -> bool:
    places = server.ask_about("definition", with_cursor(text)) or []
    lines = GAME.split("\n")
    return bool(places) and all(at["uri"] == server.uri and line in lines[at["range"]["start"]["line"]] for at in places)


def diagnoses(server: Server, typed: str, expected: list[str]) -> bool:
    items = server.ask_about("diagnostic", GAME.replace("/*LOOP*/", typed))["items"]
    if (codes := [item["code"] for item in items]) != expected:
        print(*(f"line {item['range']['start']['line'] + 1}: {item['message']}" for item in items), sep="\n")
    return codes == expected


def main() -> None:
    folder = Path(sys.argv[1]).resolve()
    (folder / "src").mkdir(parents=True, exist_ok=True)
    (folder / "src/lib.rs").write_text(GAME)
    (folder / "Cargo.toml").write_text(
        '[package]\nname = "game"\nedition = "2024"\n\n[workspace]\n\n'
        f'[dependencies]\nignifx = {{ path = "{ROOT}/ignifx", default-features = false }}\n'
    )
    shutil.copy(ROOT / "Cargo.lock", folder)

    server = Server(folder)
    failures = 0
    for name, check, cases in [
        ("diagnostics", diagnoses, [("", []), ("self.heal();", ["E0107"])]),
        ("completion", completes, COMPLETIONS),
        ("hover", hovers, HOVERS),
        ("definition", leads, DEFINITIONS),
    ]:
        failed = [case for case in cases if not check(server, *case)]
        print(f"{name}: {len(cases) - len(failed)} of {len(cases)}", *failed, sep="\n  fails: ", flush=True)
        failures += len(failed)
    server.process.kill()
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
