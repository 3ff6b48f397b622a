//! What the compiler's PTX lacks: launch bounds, and a version that has all of its instructions.

use crate::Error;

/// `kernel!` leaves this comment in each entry.
const THREADS: &str = "// cute-algebra: threads ";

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
fn version_for(line: &str) -> &'static str {
    let instruction = line.split_whitespace().next().unwrap_or_default();
    match instruction.starts_with("mma.") && (instruction.contains(".e4m3") || instruction.contains(".e5m2")) {
        true if instruction.ends_with(".f16") => "8.7",
        true => "8.4",
        false if line.contains("cvt.") && (line.contains(".e4m3x2") || line.contains(".e5m2x2")) => "8.1",
        false => "",
    }
}

pub fn finish(ptx: &str) -> Result<String, Error> {
    let needed = ptx.lines().map(version_for).max().unwrap_or_default();
    let mut lines: Vec<String> = Vec::new();
    // Where the body of the entry at hand begins.
    let (mut is_in_head, mut body, mut entries) = (false, None, 0);
    for line in ptx.lines() {
        if line.starts_with(".visible .entry") {
            (is_in_head, entries) = (true, entries + 1);
        } else if line == "{" && is_in_head {
            (is_in_head, body) = (false, Some(lines.len()));
        } else if let Some(threads) = line.trim().strip_prefix(THREADS)
            && let Some(body) = body.take()
        {
            lines.insert(body, format!(".maxntid {threads}, 1, 1"));
        } else if line.starts_with(".extern .func") {
            let function = line.trim_end_matches('(').rsplit(' ').next().unwrap_or(line);
            return Err(Error(format!(
                "a kernel calls `{function}`, which a GPU does not have: `Machine` has its own mathematics"
            )));
        }
        let version = line.strip_prefix(".version ");
        lines.push(version.map_or_else(|| line.into(), |version| format!(".version {}", version.max(needed))));
    }
    if entries == 0 {
        return Err(Error("the crate has no kernel: declare one with `cute_algebra::kernel!`".into()));
    }
    Ok(lines.join("\n") + "\n")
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
        let finished = finish(&bodies.map(|(name, body)| entry(name, body)).concat()).unwrap();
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
            assert!(finish(&ptx).unwrap().starts_with(&format!(".version {version}\n")), "{types}");
        }
    }

    #[test]
    fn a_module_that_no_driver_would_load_is_refused() {
        let calls_out = format!(".extern .func (.param .b32 func_retval0) sinf\n(\n);\n{}", entry("a", "ret;"));
        assert!(finish(&calls_out).unwrap_err().0.contains("`sinf`"));
        assert!(finish(".version 7.8\n").unwrap_err().0.contains("no kernel"));
        assert!(least_version(8).unwrap_err().0.contains("give 70"));
    }
}
