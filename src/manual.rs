//! The manual. Start with the [`guide`], or with [`coming_from_cute`].
//!
//! These are the pages of the folder `docs` of the repository, where they also have their pictures.

macro_rules! pages {
    ($($name:ident $file:literal $summary:literal)*) => {$(
        #[doc = concat!($summary, "\n")]
        #[doc = include_str!(concat!("../docs/", $file, ".md"))]
        // The pages link to each other as files, and rustdoc makes each a folder.
        #[doc = r##"
<script>
for (const link of document.querySelectorAll('.docblock a:not([href^="#"], [href^="http"])')) {
    const [, page, place] = link.getAttribute("href").match(/^([a-z-]+)\.md(.*)/) ?? [];
    page ? link.href = `../${page.replaceAll("-", "_")}/index.html${place}` : link.replaceWith(...link.childNodes);
}
document.querySelectorAll(".docblock img").forEach(picture => picture.replaceWith(`(Picture: ${picture.alt})`));
</script>"##]
        pub mod $name {}
    )*};
}

pages! {
    guide "guide" "Layouts from the start."
    coming_from_cute "coming-from-cute" "Each name of CuTe, and where results differ."
    kernels "kernels" "Tensors, ragged tiles and generic code."
    host "host" "Loops on the host."
    gpu "gpu" "From an empty folder to a launch."
    tensor_cores "tensor-cores" "A GEMM, step by step."
    hopper "hopper" "A GEMM with wgmma and TMA."
    inference "inference" "Conversions, reductions, atomics and gathers."
    emulator "emulator" "Reading a report."
    profile "profile" "What each line of a kernel costs."
    bank_conflicts "bank-conflicts" "From a layout to its swizzle."
    shipping "shipping" "Kernels in a crate, in candle and in PyTorch."
    gpu_by_hand "gpu-by-hand" "Building PTX with no build script."
    errors "errors" "Refusals and limits."
    calculator "calculator" "The program that evaluates layouts."
    page "page" "The calculator in a browser."
    notation "notation" "The formats that you can store."
    performance "performance" "Each figure and its method."
    glossary "glossary" "Our words."
    architecture "architecture" "How it works."
}
