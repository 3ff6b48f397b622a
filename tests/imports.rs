//! The imports of the source keep the order of the table in `docs/architecture.md`.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::{BTreeMap, BTreeSet};
use std::{fs, path::Path};

/// A path from the root of a crate, such as `["gpu", "emulator", "Hazard"]`.
type Names = Vec<String>;

/// What the files of one crate name.
#[derive(Default)]
struct Crate {
    /// The file of each module, from the folder `src`.
    files: BTreeMap<Names, String>,
    /// Where each name that a module only passes on comes from.
    exports: BTreeMap<Names, Names>,
    /// The module of a file, and a path that stands in it.
    mentions: Vec<(Names, Names)>,
}

fn is_word(token: Option<&TokenTree>, word: &str) -> bool {
    token.is_some_and(|token| !matches!(token, TokenTree::Group(_)) && token.to_string() == word)
}

/// Each path of the tree that begins `tokens`, such as `a::{b, c::d}`, and how many tokens that takes.
fn paths(tokens: &[TokenTree]) -> (Vec<Names>, usize) {
    match tokens {
        [TokenTree::Ident(name), rest @ ..] if is_word(rest.first(), ":") && is_word(rest.get(1), ":") => {
            let (tails, taken) = paths(&rest[2..]);
            (tails.into_iter().map(|tail| [vec![name.to_string()], tail].concat()).collect(), taken + 3)
        }
        [TokenTree::Ident(name), ..] => (vec![Vec::from_iter((name != "self").then(|| name.to_string()))], 1),
        [TokenTree::Group(list), ..] if list.delimiter() == Delimiter::Brace => {
            let items = Vec::from_iter(list.stream());
            (items.split(|token| is_word(Some(token), ",")).flat_map(|item| paths(item).0).collect(), 1)
        }
        [] => (Vec::new(), 0),
        _ => (vec![Vec::new()], 0),
    }
}

impl Crate {
    fn read(source: &str) -> Crate {
        let (mut all, mut folders) = (Crate::default(), vec![Path::new(source).to_owned()]);
        while let Some(folder) = folders.pop() {
            for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                let file = path.strip_prefix(source).unwrap().display().to_string().replace('\\', "/");
                // A generated file belongs to the module that has it.
                let Some(stem) = file.trim_start_matches("generated/").strip_suffix(".rs") else {
                    folders.push(path);
                    continue;
                };
                let module = stem.split('/').filter(|name| !["mod", "lib", "main"].contains(name)).map(String::from);
                all.files.insert(module.collect(), file);
            }
        }
        for (module, file) in all.files.clone() {
            let text = fs::read_to_string(Path::new(source).join(file)).unwrap();
            all.scan(&module, &module, text.parse().unwrap());
        }
        all
    }

    /// `scope` differs from the `module` of the file inside a `mod name { .. }`.
    fn scan(&mut self, module: &Names, scope: &Names, stream: TokenStream) {
        let (tokens, mut at) = (Vec::from_iter(stream), 0_usize);
        while let Some(token) = tokens.get(at) {
            let before = |back: usize| tokens.get(at.wrapping_sub(back));
            let (found, taken) = if matches!(token, TokenTree::Ident(_)) { paths(&tokens[at..]) } else { (vec![], 1) };
            if let TokenTree::Group(group) = token {
                let inner = before(1).filter(|_| is_word(before(2), "mod")).map(ToString::to_string);
                self.scan(module, &scope.iter().cloned().chain(inner).collect(), group.stream());
            }
            let is_export = is_word(before(1), "use") && is_word(before(2), "pub");
            // What `$crate` names is imported by the caller of the macro. An exported macro lies at the root, wherever it is written.
            let is_macro = is_word(tokens.get(at + taken), "!");
            for path in found.iter().filter(|_| taken > 1 && !is_word(before(1), "$") && !is_macro) {
                let Some(path) = self.absolute(scope, path) else { continue };
                if is_export {
                    self.exports.insert([scope, &path[path.len().saturating_sub(1)..]].concat(), path.clone());
                }
                if !(is_export && path.starts_with(module)) {
                    self.mentions.push((module.clone(), path));
                }
            }
            at += taken;
        }
    }

    fn absolute(&self, scope: &[String], path: &[String]) -> Option<Names> {
        let ups = path.iter().take_while(|name| *name == "super").count();
        match path[0].as_str() {
            "crate" => Some(path[1..].into()),
            "super" => Some([&scope[..scope.len() - ups], &path[ups..]].concat()),
            _ => self.files.contains_key(&[scope, &path[..1]].concat()).then(|| [scope, path].concat()),
        }
    }

    /// The file that defines what `path` names.
    fn home(&self, path: &[String]) -> &str {
        let depth = (0..=path.len()).rfind(|&depth| self.files.contains_key(&path[..depth])).unwrap();
        match path.get(..=depth).and_then(|name| self.exports.get(name)) {
            Some(origin) if *origin != path[..=depth] => self.home(origin),
            _ => &self.files[&path[..depth]],
        }
    }

    /// Pairs of a file and another that it imports from.
    fn imports(&self) -> BTreeSet<(&str, &str)> {
        let pairs = self.mentions.iter().map(|(module, path)| (&*self.files[module], self.home(path)));
        pairs.filter(|(from, to)| from != to).collect()
    }
}

/// The imports that are left once each file that imports nothing, or that nothing imports, is taken away.
fn circles<'c>(mut imports: BTreeSet<(&'c str, &'c str)>) -> BTreeSet<(&'c str, &'c str)> {
    let (importers, imported): (BTreeSet<_>, BTreeSet<_>) = imports.iter().copied().unzip();
    let before = imports.len();
    imports.retain(|(from, to)| imported.contains(from) && importers.contains(to));
    if imports.len() < before { circles(imports) } else { imports }
}

#[test]
fn each_folder_imports_only_from_those_above_it() {
    let manual = include_str!("../docs/architecture.md");
    let table = manual.lines().skip_while(|line| !line.starts_with("| In `src/`")).take_while(|line| !line.is_empty());
    let cells = table.skip(2).map(|row| row.split('|').nth(1).unwrap());
    let places: Vec<_> = cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
    let rank = |file: &str| {
        let file = file.trim_start_matches("generated/");
        places.iter().position(|place| file.starts_with(place)).unwrap_or_else(|| panic!("{file} is not in the table"))
    };
    let library = Crate::read("src");
    library.files.values().for_each(|file| _ = rank(file));
    assert_eq!(places.iter().find(|place| !Path::new("src").join(place).exists()), None);
    let upward: Vec<_> = library.imports().into_iter().filter(|(from, to)| rank(from) < rank(to)).collect();
    assert_eq!(upward, []);
}

#[test]
fn no_files_about_gpus_import_each_other_in_a_circle() {
    for (source, folder) in
        [("src", "gpu/"), ("gpu/launch/src", ""), ("gpu/build/src", ""), ("gpu/checks/runner/src", "")]
    {
        let all = Crate::read(source);
        let mut imports = all.imports();
        imports.retain(|(from, to)| from.starts_with(folder) && to.starts_with(folder));
        assert!(!imports.is_empty(), "{source} was not understood");
        assert_eq!(circles(imports), BTreeSet::new(), "in {source}");
    }
}

#[test]
fn each_file_with_unsafe_code_says_so_at_its_top() {
    for source in ["src", "gpu/launch/src"] {
        for file in Crate::read(source).files.values() {
            let text = fs::read_to_string(Path::new(source).join(file)).unwrap();
            let is_unsafe = text.lines().any(|line| !line.trim_start().starts_with("//") && line.contains("unsafe "));
            assert!(!is_unsafe || text.contains("\n#![allow(unsafe_code"), "{source}/{file}");
        }
    }
}
