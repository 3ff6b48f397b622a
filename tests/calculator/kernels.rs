//! Whole kernels, with only `--set`.

use super::run;

const CPP: &str = "template <class T, class Tiler>
__global__ void __launch_bounds__(32) scale(T* data, int rows, Tiler tiler, float factor) {
  Tensor whole = make_tensor(make_gmem_ptr(data), make_shape(rows, _16{}), LayoutRight{});
  Tensor tile = local_tile(whole, tiler, make_coord(blockIdx.x, 1));
  Tensor own = local_partition(tile, Layout<Shape<_4,_2>>{}, threadIdx.x);
  for (int i = 0; i < size(own); ++i) { own(i) *= factor; }
  __syncthreads();
  Tensor column = own(_, 1);
}
void launch(float* data, int rows) {
  scale<<<rows / 8, 8>>>(data, rows, Shape<_8,_8>{}, 2.5f);
}";

const DSL: &str = "import cutlass.cute as cute
class Scale:
    def __init__(self, rows: int = 8):
        self.tiler = (rows, 8)

    @cute.kernel
    def kernel(self, whole: cute.Tensor):
        tidx, _, _ = cute.arch.thread_idx()
        tile = cute.local_tile(whole, self.tiler, (2, 1))
        own = cute.local_partition(tile, cute.make_layout((4, 2)), tidx)
        own.fill(0.0)
        column = own[None, 1]

    @cute.jit
    def __call__(self, matrix: cute.Tensor):
        self.kernel(matrix).launch(grid=[4, 1, 1], block=[8, 1, 1])";

/// Thread 5 has row 1 and column 1 of the tile at row 16 and column 8.
const OWN: [&str; 2] = ["own = ((2,4):(64,2),281)\n", "column = ((2):(64),283)\n"];

#[test]
fn a_kernel_of_cpp_gets_its_values_from_its_launch() {
    let (status, output, errors) = run(&["--set", "rows=32", "--set", "blockIdx.x=2", "--set", "threadIdx.x=5"], CPP);
    assert!(status == 0 && OWN.iter().all(|line| output.contains(line)), "{output}{errors}");
}

#[test]
fn a_kernel_of_the_dsl_gets_its_values_from_its_class() {
    let (status, output, errors) = run(&["--set", "matrix=(32,16):(16,1)", "--set", "tidx=5"], DSL);
    assert!(status == 0 && OWN.iter().all(|line| output.contains(line)), "{output}{errors}");
}

#[test]
fn a_kernel_says_which_values_it_lacks() {
    let (status, output, errors) = run(&["--set", "rows=32", "--set", "blockIdx.x=2"], CPP);
    assert!(status == 1 && output.contains("line 4: tile = ((8,8):(16,1),264)\n"), "{output}");
    assert!(errors.contains("`scale` needs a value for `threadIdx.x`\n"), "{errors}");
    assert!(run(&["--set", "matrix=(32,16):(16,1)"], DSL).2.contains("`kernel` needs a value for `tidx`\n"));
}

#[test]
fn a_template_that_is_only_defined_shows_its_members() {
    let traits = "template <int N> struct Traits { static constexpr int k = 2 * N; using L = Layout<Int<k>>; };";
    assert_eq!(run(&["--set", "N=4"], traits).1, "line 1: Traits::k = 8\nline 1: Traits::L = 8:1\n");
    assert_eq!(run(&[traits, "Traits<3>::k"], ""), (0, "6\n".into(), String::new()));
}

#[test]
fn a_note_says_where_cute_differs() {
    let (status, output, errors) = run(&["cute.make_ordered_layout((6, 2), order=(1, 1))"], "");
    assert_eq!((status, output.as_str()), (0, "(6,2):(1,6)\n"));
    assert!(errors.starts_with("note: line 1: CuTe gives tied modes the same stride"), "{errors}");
}

#[test]
fn every_assignment_is_printed_on_request() {
    assert_eq!(run(&["--all", "n = 4\na = n:2"], "").1, "line 1: n = 4\nline 2: a = 4:2\n");
}
