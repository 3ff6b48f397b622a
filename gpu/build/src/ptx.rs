//! What the compiler's PTX lacks: launch bounds, tensor maps, and a version and a target that have all of its instructions.

use crate::Error;

/// `kernel!` leaves this comment in each entry.
const THREADS: &str = "// cute-algebra: threads ";

/// It writes this, and a number, for the name of a parameter that is a tensor map.
const TENSOR_MAP: &str = "cute_algebra_tensor_map_";
const ENTRY: &str = ".visible .entry ";
/// What marks a kernel of the module `sm90`. Each of these needs sm_90 or sm_90a.
const HOPPER: [&str; 5] = ["wgmma.", "cp.async.bulk.", "setmaxnreg.", "fence.proxy.async", "fence.mbarrier_init"];

/// The version of PTX to build for. It is low, as each needs a newer driver than the last.
pub fn least_version(architecture: u32) -> Result<u32, Error> {
    match architecture {
        70 | 72 | 75 | 80 | 86 | 87 | 89 | 90 => Ok(78),
        100 | 120 => Ok(87),
        _ => Err(Error(format!(
            "{architecture} is no architecture here: give 70, 72, 75, 80, 86, 87, 89, 90, 100 or 120"
        ))),
    }
}

/// The MMAs of 8-bit floats came with PTX 8.4, and those that sum in f16 with 8.7. Their conversions came to sm_89 with 8.1.
/// Hopper's instructions came with 8.0, and a wgmma of signed by unsigned integers with 8.4.
fn version_for(line: &str) -> &'static str {
    let instruction = line.split_whitespace().next().unwrap_or_default();
    match instruction.starts_with("mma.") && (instruction.contains(".e4m3") || instruction.contains(".e5m2")) {
        true if instruction.ends_with(".f16") => "8.7",
        true => "8.4",
        false if line.contains("cvt.") && (line.contains(".e4m3x2") || line.contains(".e5m2x2")) => "8.1",
        false if is_for_hopper(line) && (line.contains(".s8.u8") || line.contains(".u8.s8")) => "8.4",
        false if is_for_hopper(line) => "8.0",
        false => "",
    }
}

/// Whether this PTX has an instruction that only Hopper runs.
pub fn is_for_hopper(code: &str) -> bool {
    HOPPER.iter().any(|instruction| code.contains(instruction))
}

/// The modules that come of the compiler's, each with the name of its target.
///
/// Kernels of the module `sm90` need the target `sm_90a`, which no other GPU runs. So only that module has them.
pub fn finish(ptx: &str, architecture: u32) -> Result<Vec<(String, String)>, Error> {
    if let Some(line) = ptx.lines().find(|line| line.starts_with(".extern .func")) {
        let function = line.trim_end_matches('(').rsplit(' ').next().unwrap_or(line);
        return Err(Error(format!(
            "a kernel calls `{function}`, which a GPU does not have: `Machine` has its own mathematics"
        )));
    }
    let mut parts = Vec::new();
    let mut rest = ptx;
    while let Some((before, entry)) = rest.find(ENTRY).map(|start| rest.split_at(start)) {
        let (entry, after) = entry.split_at(entry.find("\n}\n").map_or(entry.len(), |end| end + 3));
        parts.extend([before.to_owned(), finish_entry(entry)]);
        rest = after;
    }
    if parts.is_empty() {
        return Err(Error("the crate has no kernel: declare one with `cute_algebra::kernel!`".into()));
    }
    parts.push(rest.into());
    let is_special = |part: &&String| part.starts_with(ENTRY) && is_for_hopper(part);
    let portable: String = parts.iter().filter(|part| !is_special(part)).map(String::as_str).collect();
    let mut modules = Vec::new();
    if portable.contains(ENTRY) {
        modules.push((format!("sm_{architecture}"), with_version(&portable)));
    }
    if architecture == 90 && parts.iter().any(|part| is_special(&part)) {
        modules.push(("sm_90a".into(), with_version(&parts.concat().replacen(".target sm_90", ".target sm_90a", 1))));
    }
    Ok(modules)
}

fn finish_entry(entry: &str) -> String {
    let Some((head, body)) = entry.split_once("\n{\n") else { return entry.into() };
    let name = head[ENTRY.len()..].split('(').next().unwrap_or_default();
    let mut head = head.to_owned();
    if body.contains(TENSOR_MAP) {
        // A tensor map must lie at a multiple of 64 bytes. `kernel!` aligns no other parameter to 16.
        head = head.replace(".param .align 16 .b8", ".param .align 64 .b8");
    }
    if let Some(threads) = body.lines().find_map(|line| line.trim().strip_prefix(THREADS)) {
        head += &format!("\n.maxntid {threads}, 1, 1");
        // ptxas then gives the block all the registers that there are, as `claim_registers` takes for granted.
        if body.contains("setmaxnreg.") {
            head += "\n.minnctapersm 1";
        }
    }
    format!("{head}\n{{\n{}", body.replace(TENSOR_MAP, &format!("{name}_param_")))
}

fn with_version(ptx: &str) -> String {
    let needed = ptx.lines().map(version_for).max().unwrap_or_default();
    let raised = |line: &str| match line.strip_prefix(".version ") {
        Some(version) => format!(".version {}\n", version.max(needed)),
        None => format!("{line}\n"),
    };
    ptx.lines().map(raised).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(name: &str, body: &str) -> String {
        format!(".visible .entry {name}(\n\t.param .u32 {name}_param_0\n)\n{{\n\t{body}\n}}\n")
    }

    #[test]
    fn each_entry_gets_its_own_bounds() {
        let bodies = [("a", "// cute-algebra: threads 64"), ("by_hand", "ret;"), ("b", "// cute-algebra: threads 256")];
        let finished = &finish(&bodies.map(|(name, body)| entry(name, body)).concat(), 80).unwrap()[0].1;
        for head in ["a_param_0\n)\n.maxntid 64, 1, 1\n{", "hand_param_0\n)\n{", "b_param_0\n)\n.maxntid 256, 1, 1\n{"]
        {
            assert!(finished.contains(head), "{finished}");
        }
    }

    #[test]
    fn only_an_instruction_that_needs_it_raises_the_version() {
        for (types, built, version) in [
            ("f32.f16.f16.f32", "7.8", "7.8"),
            ("f32.e4m3.e5m2.f32", "7.8", "8.4"),
            ("f16.e5m2.e5m2.f16", "7.8", "8.7"),
            ("f32.e4m3.e4m3.f32", "8.7", "8.7"),
        ] {
            let ptx = format!(
                ".version {built}\n{}",
                entry("a", &format!("mma.sync.aligned.m16n8k32.row.col.{types} {{%r1}};"))
            );
            assert!(finish(&ptx, 89).unwrap()[0].1.starts_with(&format!(".version {version}\n")), "{types}");
        }
    }

    #[test]
    fn only_the_module_for_sm_90a_has_hoppers_kernels() {
        let special = entry("special", "cvta.param.u64 %rd1, cute_algebra_tensor_map_0; wgmma.fence.sync.aligned;");
        let modules =
            |sm| finish(&format!(".version 7.8\n.target sm_{sm}\n{}{special}", entry("plain", "ret;")), sm).unwrap();
        let ([(_, older)], [(_, portable), (target, own)]) = (&modules(80)[..], &modules(90)[..]) else { panic!() };
        assert!(
            [older, portable]
                .iter()
                .all(|ptx| ptx.contains("plain") && ptx.contains("7.8") && !ptx.contains("special"))
        );
        assert!(target == "sm_90a" && own.starts_with(".version 8.0\n.target sm_90a\n") && own.contains("plain"));
        assert!(own.contains("%rd1, special_param_0;"));
    }

    #[test]
    fn a_module_that_no_driver_would_load_is_refused() {
        let calls_out = format!(".extern .func (.param .b32 func_retval0) sinf\n(\n);\n{}", entry("a", "ret;"));
        assert!(finish(&calls_out, 80).unwrap_err().0.contains("`sinf`"));
        assert!(finish(".version 7.8\n", 80).unwrap_err().0.contains("no kernel"));
        assert!(least_version(8).unwrap_err().0.contains("give 70"));
    }
}
