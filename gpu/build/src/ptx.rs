//! What the compiler's PTX lacks: launch bounds, tensor maps, and a version and a target that have all of its instructions.

use crate::{error::Error, instructions::Needs};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// `kernel!` leaves these comments in each entry.
const THREADS: &str = "// cute-algebra: threads ";
const BLOCKS: &str = "// cute-algebra: blocks ";
/// It writes this, and a number, for the name of a parameter that is a tensor map.
const TENSOR_MAP: &str = "cute_algebra_tensor_map_";
const ENTRY: &str = ".visible .entry ";

#[derive(Debug, PartialEq)]
pub struct Module {
    /// Such as `sm_90a`.
    pub target: String,
    pub text: String,
}

impl Module {
    pub fn file(&self, folder: &Path, name: &str) -> PathBuf {
        folder.join(&self.target).join(format!("{name}.ptx"))
    }
}

fn name_of(entry: &str) -> Option<&str> {
    entry.strip_prefix(ENTRY)?.split('(').next()
}

/// The finished entries of a text, and what lies between them.
fn parts(ptx: &str) -> Result<Vec<(String, Needs)>, Error> {
    let mut called = ptx
        .lines()
        .filter(|line| line.starts_with(".extern .func"))
        .filter_map(|line| line.trim_end_matches('(').rsplit(' ').next());
    // The driver has that one.
    if let Some(function) = called.find(|&function| function != "vprintf") {
        return Err(Error(format!(
            "a kernel calls `{function}`, which a GPU does not have: `Machine` has its own mathematics"
        )));
    }
    let (mut parts, mut rest) = (Vec::new(), ptx);
    while let Some((before, entry)) = rest.find(ENTRY).map(|start| rest.split_at(start)) {
        let (entry, after) = entry.split_at(entry.find("\n}\n").map_or(entry.len(), |end| end + 3));
        parts.extend([before.to_owned(), finish_entry(entry)]);
        rest = after;
    }
    if parts.is_empty() {
        return Err(Error("the crate has no kernel: declare one with `cute_algebra::kernel!`".into()));
    }
    parts.push(rest.into());
    Ok(parts.into_iter().map(|part| (part.clone(), Needs::of(&part))).collect())
}

/// The modules that come of the compiler's text for each architecture. Each has the entries that its GPUs can run, since a driver
/// refuses a whole module for one instruction.
pub fn finish(compiled: &[(u32, String)]) -> Result<Vec<Module>, Error> {
    let (mut modules, mut all, mut placed) = (Vec::new(), BTreeMap::new(), BTreeSet::new());
    for &(architecture, ref ptx) in compiled {
        let parts = parts(ptx)?;
        all.extend(parts.iter().filter_map(|(part, needs)| Some((name_of(part)?.to_owned(), *needs))));
        let has_special = architecture == 90 && parts.iter().any(|(_, needs)| needs.is_hopper_only);
        for is_special in [false, true].into_iter().filter(|is_special| has_special || !is_special) {
            let fits = |needs: &Needs| needs.is_met_by(architecture) && (is_special || !needs.is_hopper_only);
            let kept = || parts.iter().filter(|(part, needs)| name_of(part).is_none() || fits(needs));
            if kept().any(|(part, _)| name_of(part).is_some()) {
                placed.extend(kept().filter_map(|(part, _)| name_of(part).map(String::from)));
                let target = format!("sm_{architecture}{}", if is_special { "a" } else { "" });
                let version = kept().map(|(_, needs)| needs.version).max().unwrap_or(0);
                modules.push(Module {
                    text: with_head(&kept().map(|part| &*part.0).collect::<String>(), &target, version),
                    target,
                });
            }
        }
    }
    match all.into_iter().find(|(name, _)| !placed.contains(name)) {
        Some((name, Needs { architecture, .. })) => Err(Error(format!(
            "the kernel `{name}` has instructions of sm_{architecture}: add {architecture} to `with_architectures`"
        ))),
        None => Ok(modules),
    }
}

fn finish_entry(entry: &str) -> String {
    let Some((head, body)) = entry.split_once("\n{\n") else { return entry.into() };
    let (name, mut head) = (name_of(entry).unwrap_or_default(), head.to_owned());
    let comment = |start| body.lines().find_map(|line| line.trim().strip_prefix(start));
    if body.contains(TENSOR_MAP) {
        // A tensor map must lie at a multiple of 64 bytes. It does no harm to another parameter.
        head = head.replace(".param .align 16 .b8", ".param .align 64 .b8");
    }
    if let Some(threads) = comment(THREADS) {
        head += &format!("\n.maxntid {threads}, 1, 1");
        // With 1, ptxas gives the block all the registers that there are, as `claim_registers` takes for granted.
        let blocks = comment(BLOCKS).filter(|&blocks| blocks != "0").or(body.contains("setmaxnreg.").then_some("1"));
        head.extend(blocks.map(|blocks| format!("\n.minnctapersm {blocks}")));
    }
    let needs = Needs::of(body).architecture.max(70);
    format!(
        "{head}\n{{\n\t// cute-algebra: needs sm_{needs}\n{}",
        without_repeated_waits(body).replace(TENSOR_MAP, &format!("{name}_param_"))
    )
}

/// A `gemm` from registers waits for all wgmmas, and its caller mostly does so again at once. ptxas would keep both.
fn without_repeated_waits(body: &str) -> String {
    let mut is_over = false;
    let is_needed = |line: &&str| {
        let (is_wait, was_over) = (line.trim() == "wgmma.wait_group.sync.aligned 0;", is_over);
        // Other ways may lead to a label.
        is_over = is_wait || is_over && !["wgmma.", ":", "call"].iter().any(|part| line.contains(part));
        !(is_wait && was_over)
    };
    body.split_inclusive('\n').filter(is_needed).collect()
}

/// The compiler names the lowest architecture of a build as the target, and may name too low a version.
fn with_head(ptx: &str, target: &str, version: u32) -> String {
    let needed = format!("{}.{}", version / 10, version % 10);
    let mended = |line: &str| match (line.strip_prefix(".version "), line.strip_prefix(".target ")) {
        (Some(built), _) => format!(".version {}\n", built.max(&needed)),
        (_, Some(_)) => format!(".target {target}\n"),
        _ => format!("{line}\n"),
    };
    ptx.lines().map(mended).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(name: &str, body: &str) -> String {
        format!(".visible .entry {name}(\n\t.param .u32 {name}_param_0\n)\n{{\n\t{body}\n}}\n")
    }

    fn modules(architectures: &[u32], entries: &[(&str, &str)]) -> Result<Vec<Module>, Error> {
        let text = entries
            .iter()
            .fold(".version 7.8\n.target sm_70\n".to_owned(), |text, (name, body)| text + &entry(name, body));
        finish(&architectures.iter().map(|&architecture| (architecture, text.clone())).collect::<Vec<_>>())
    }

    #[test]
    fn each_entry_gets_its_own_bounds() {
        let bounds = |threads, blocks| format!("{THREADS}{threads}\n\t{BLOCKS}{blocks}");
        let text =
            &modules(&[80], &[("a", &bounds(64, 0)), ("by_hand", "ret;"), ("b", &bounds(256, 3))]).unwrap()[0].text;
        for head in [
            "a_param_0\n)\n.maxntid 64, 1, 1\n{",
            "hand_param_0\n)\n{",
            "b_param_0\n)\n.maxntid 256, 1, 1\n.minnctapersm 3\n{",
        ] {
            assert!(text.contains(head), "{text}");
        }
    }

    #[test]
    fn only_an_instruction_that_needs_it_raises_the_version() {
        for (types, version) in [("f32.f16.f16.f32", "7.8"), ("f32.e4m3.e5m2.f32", "8.4"), ("f16.e5m2.e5m2.f16", "8.7")]
        {
            let modules =
                modules(&[89], &[("a", &format!("mma.sync.aligned.m16n8k32.row.col.{types} {{%r1}};"))]).unwrap();
            assert!(modules[0].text.starts_with(&format!(".version {version}\n.target sm_89\n")), "{types}");
        }
    }

    #[test]
    fn each_entry_is_in_the_modules_that_can_run_it() {
        let entries = [
            ("plain", "ret;"),
            ("stores", "stmatrix.sync.aligned.m8n8.x1.shared.b16 [%r1], {%r2};"),
            ("special", "cvta.param.u64 %rd1, cute_algebra_tensor_map_0; wgmma.fence.sync.aligned;"),
        ];
        let built = modules(&[80, 90, 120], &entries).unwrap();
        let found = built.iter().map(|module| (&*module.target, module.text.matches(ENTRY).count()));
        assert_eq!(Vec::from_iter(found), [("sm_80", 1), ("sm_90", 2), ("sm_90a", 3), ("sm_120", 2)]);
        assert!(
            built[2].text.starts_with(".version 8.0\n.target sm_90a\n")
                && built[2].text.contains("%rd1, special_param_0;")
        );
        assert!(modules(&[80, 120], &entries).unwrap_err().0.contains("`special` has instructions of sm_90: add 90"));
    }

    #[test]
    fn only_a_wait_that_surely_follows_another_is_dropped() {
        for (between, waits) in [("mov.b32 %r1, 0;", 1), ("$L__BB0_1:", 2), ("wgmma.commit_group.sync.aligned;", 2)] {
            let wait = "\twgmma.wait_group.sync.aligned 0;\n";
            assert_eq!(without_repeated_waits(&format!("{wait}{between}\n{wait}")).matches(wait).count(), waits);
        }
    }

    #[test]
    fn a_module_that_no_driver_would_load_is_refused() {
        let calls_out = format!(".extern .func (.param .b32 func_retval0) sinf\n(\n);\n{}", entry("a", "ret;"));
        assert!(finish(&[(80, calls_out)]).unwrap_err().0.contains("`sinf`"));
        assert!(modules(&[80], &[]).unwrap_err().0.contains("no kernel"));
        assert!(crate::instructions::least_version(8).unwrap_err().0.contains("give 70"));
    }
}
