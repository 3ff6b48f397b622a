//! `kernel!`, which sorts a declaration's arguments and writes the code for the target at hand.

/// Declares kernels. Each gets an entry in the PTX, and on the host a function that gives a `Call` for the crate
/// `cute-algebra-launch`, which runs it on a GPU or in the emulator.
///
/// ```
/// use cute_algebra::{atom::*, prelude::*};
///
/// cute_algebra::kernel! {
///     /// Turns each row of 64 round.
///     #[threads(64)]
///     #[grid(rows)]
///     #[shared(staged: f32 = layout!(64))]
///     pub fn reverse(machine, data: &mut [f32] = Layout::row_major((rows, int!(64))), rows: i32) {
///         let (row, thread) = (machine.block().0, machine.thread());
///         staged.write(thread, data.read((row, thread)));
///         machine.sync();
///         data.write((row, thread), staged.read(63 - thread));
///     }
/// }
///
/// let mut data = vec![0.0_f32; 3 * 64];
/// let call = reverse(&mut data, 3);
/// assert_eq!(format!("{call:?}"), "reverse { threads: 64, grid: (3, 1, 1), shared_bytes: 256, .. }");
/// ```
///
/// The first name in the parentheses is the [`Machine`](crate::atom::Machine). The others are the arguments:
///
/// | Argument | The caller gives | The body gets |
/// |---|---|---|
/// | `a: &[T] = layout` | a buffer that holds the layout | a [`RawView`](crate::tensor::RawView) |
/// | `c: &mut [T] = layout` | the same, and the layout is one-to-one | a [`RawViewMut`](crate::tensor::RawViewMut) |
/// | `#[tensor_map(tile)] a: &[T] = layout` | as without it | an `sm90::TensorMap`, for tiles with that shared layout |
/// | `#[tensor_map(tile)] c: &mut [T] = layout` | as without it | an `sm90::TensorMapMut` |
/// | `n: i32` | a number, a `bool`, a [`Multiple`](crate::Multiple) or a [`PreparedLayout`](crate::PreparedLayout) | the same |
///
/// A buffer starts at a multiple of 16 bytes, unless `#[aligned(4)]` before its name gives another power of two. A tensor
/// map needs the feature `sm90`. With that feature, a shared tensor with one of Hopper's swizzles starts where the swizzle's
/// pattern does: at a multiple of up to 1024 bytes.
///
/// | Attribute | Says |
/// |---|---|
/// | `#[threads(128)]` | the threads of a block: a constant multiple of 32, up to 1024 |
/// | `#[grid(blocks)]` | the blocks: an `i32`, or a tuple of two or three |
/// | `#[shared(name: T = layout, ..)]` | tensors in shared memory, each from a multiple of 128 bytes. It is optional. |
/// | `#[entry("name")]` | the name in the PTX, if that is not the function's. It is optional. |
///
/// Layouts and the grid may use the numbers among the arguments. Both the host and the GPU work the layouts out, so they
/// must depend on nothing else that differs between the two. The function exists only with the feature `std`.
#[macro_export]
macro_rules! kernel {
    ($($(#[$($attribute:tt)*])* $visibility:vis fn $name:ident $arguments:tt $body:block)*) => {$(
        $crate::__kernel! {
            @attributes [$([$($attribute)*])*] {$visibility $name $body} $arguments [] [] [] [] [] [::core::stringify!($name)]
        }
    )*};
}

/// The state of `@attributes` is: the rest, the kernel, its arguments, its documentation, other attributes, and one list
/// for each of threads, grid, shared and entry. That of `@arguments` is: the rest, all so far, the tensors and the numbers.
#[doc(hidden)]
#[macro_export]
macro_rules! __kernel {
    (@attributes [[threads($threads:expr)] $($rest:tt)*] $k:tt $a:tt $d:tt $o:tt [] $g:tt $($s:tt)*) => {
        $crate::__kernel!(@attributes [$($rest)*] $k $a $d $o [$threads] $g $($s)*);
    };
    (@attributes [[grid($($grid:expr),+ $(,)?)] $($rest:tt)*] $k:tt $a:tt $d:tt $o:tt $t:tt [] $($s:tt)*) => {
        $crate::__kernel!(@attributes [$($rest)*] $k $a $d $o $t [($($grid),+)] $($s)*);
    };
    (
        @attributes [[shared($($name:ident: $T:ty = $layout:expr),* $(,)?)] $($rest:tt)*]
        $k:tt $a:tt $d:tt $o:tt $t:tt $g:tt [$($s:tt)*] $e:tt
    ) => {
        $crate::__kernel!(@attributes [$($rest)*] $k $a $d $o $t $g [$($s)* $(($name $T, $layout))*] $e);
    };
    (@attributes [[shared $($wrong:tt)*] $($rest:tt)*] $($state:tt)*) => {
        ::core::compile_error!("a shared tensor has a name, an element and a layout: `#[shared(tile: f32 = layout!((32, 32)))]`");
    };
    (@attributes [[entry($entry:expr)] $($rest:tt)*] $k:tt $a:tt $d:tt $o:tt $t:tt $g:tt $s:tt $e:tt) => {
        $crate::__kernel!(@attributes [$($rest)*] $k $a $d $o $t $g $s [$entry]);
    };
    // Several lines in a step keep a long comment within the recursion limit.
    (
        @attributes [[doc $($l1:tt)*] [doc $($l2:tt)*] [doc $($l3:tt)*] [doc $($l4:tt)*] $($rest:tt)*]
        $k:tt $a:tt [$($d:tt)*] $($s:tt)*
    ) => {
        $crate::__kernel! {
            @attributes [$($rest)*] $k $a [$($d)* #[doc $($l1)*] #[doc $($l2)*] #[doc $($l3)*] #[doc $($l4)*]] $($s)*
        }
    };
    (@attributes [[doc $($line:tt)*] $($rest:tt)*] $k:tt $a:tt [$($d:tt)*] $($s:tt)*) => {
        $crate::__kernel!(@attributes [$($rest)*] $k $a [$($d)* #[doc $($line)*]] $($s)*);
    };
    (@attributes [$other:tt $($rest:tt)*] $k:tt $a:tt $d:tt [$($o:tt)*] $($s:tt)*) => {
        $crate::__kernel!(@attributes [$($rest)*] $k $a $d [$($o)* #$other] $($s)*);
    };
    (@attributes [] $k:tt $a:tt $d:tt $o:tt [] $($s:tt)*) => {
        ::core::compile_error!("a kernel needs the threads of a block, as in `#[threads(256)]`");
    };
    (@attributes [] $k:tt $a:tt $d:tt $o:tt $t:tt [] $($s:tt)*) => {
        ::core::compile_error!("a kernel needs its blocks, as in `#[grid(ceil_div(length, 256))]`");
    };
    (@attributes [] $k:tt ($machine:ident $(, $($arguments:tt)*)?) $d:tt [$($o:tt)*] [$threads:expr] $($s:tt)*) => {
        $($o)*
        const _: () = ::core::assert!(
            ::core::matches!($threads as i32, threads @ 32..=1024 if threads % 32 == 0),
            "limit: a block has 1 to 32 warps of 32 threads"
        );
        $crate::__kernel!(@arguments [$($($arguments)*)?] [] [] [] $machine $k $d [$($o)*] [$threads] $($s)*);
    };
    (@attributes [] $($state:tt)*) => {
        ::core::compile_error!("a kernel's arguments begin with a name for the machine and no type: `fn scale(machine, n: i32)`");
    };

    (@arguments [#[tensor_map($tile:expr)] $name:ident: &mut [$T:ty] = $layout:expr $(, $($rest:tt)*)?] $($state:tt)*) => {
        $crate::__tensor_map!([$($($rest)*)?] [$name Write true 1 $T, $layout, $tile] $($state)*);
    };
    (@arguments [#[tensor_map($tile:expr)] $name:ident: &[$T:ty] = $layout:expr $(, $($rest:tt)*)?] $($state:tt)*) => {
        $crate::__tensor_map!([$($($rest)*)?] [$name Read false 0 $T, $layout, $tile] $($state)*);
    };
    (
        @arguments [$(#[aligned($bytes:expr)])? $name:ident: &mut [$T:ty] = $layout:expr $(, $($rest:tt)*)?]
        [$($all:tt)*] [$($tensors:tt)*] $($state:tt)*
    ) => {
        $crate::__kernel! {
            @arguments [$($($rest)*)?] [$($all)* ($name: $name, *mut $T, [$T, true, [$($bytes,)? 16][0]])]
            [$($tensors)* ($name Write RawViewMut $T, $layout, [$($bytes,)? 16][0])] $($state)*
        }
    };
    (
        @arguments [$(#[aligned($bytes:expr)])? $name:ident: &[$T:ty] = $layout:expr $(, $($rest:tt)*)?]
        [$($all:tt)*] [$($tensors:tt)*] $($state:tt)*
    ) => {
        $crate::__kernel! {
            @arguments [$($($rest)*)?] [$($all)* ($name: $name, *const $T, [$T, false, [$($bytes,)? 16][0]])]
            [$($tensors)* ($name Read RawView $T, $layout, [$($bytes,)? 16][0])] $($state)*
        }
    };
    (@arguments [$(#$aligned:tt)? $name:ident: & $($rest:tt)*] $($state:tt)*) => {
        ::core::compile_error!(::core::concat!(
            "a tensor is a slice with a layout, as in `", ::core::stringify!($name), ": &[f32] = Layout::row_major((m, n))`"
        ));
    };
    (@arguments [$name:ident: $T:ty $(, $($rest:tt)*)?] [$($all:tt)*] $tensors:tt [$($numbers:tt)*] $($state:tt)*) => {
        $crate::__kernel!(@arguments [$($($rest)*)?] [$($all)* ($name: $T, $T, [])] $tensors [$($numbers)* $name] $($state)*);
    };
    (@arguments [] $($state:tt)*) => {
        $crate::__kernel_for_target!($($state)*);
    };
    (@arguments [$($wrong:tt)*] $($state:tt)*) => {
        ::core::compile_error!(::core::concat!(
            "a kernel's argument is `n: i32`, `a: &[f32] = layout` or `c: &mut [f32] = layout`, and this is `",
            ::core::stringify!($($wrong)*), "`"
        ));
    };

    // A tensor's name stands for its pointer and its layout here, and a shared tensor's for its layout.
    (@begin $machine:ident [$(($name:ident $View:tt $alignment:expr))*] [$(($shared:ident $S:ty))*]) => {
        $($crate::__kernel!(@tensor $name $View $alignment);)*
        #[allow(unused_mut, unused_variables)]
        let mut bytes = 0_usize;
        $(
            // SAFETY: the launch has the bytes that the same calls of `place` gave the host.
            #[allow(unused_mut)]
            let mut $shared = unsafe { $crate::__private::next_shared::<$S, _>($machine, &mut bytes, $shared) };
        )*
    };
    (@tensor $name:ident $View:ident $alignment:expr) => {
        const { ::core::assert!(usize::is_power_of_two($alignment), "an alignment is a power of two") };
        // SAFETY: the launcher has checked the buffer against both, and its caller vouches for the rest.
        #[allow(unused_mut, unused_variables)]
        let mut $name = unsafe {
            $crate::__private::assume_aligned($name.0, const { $alignment });
            $crate::tensor::$View::from_raw($name.0, $name.1)
        };
    };
    (@tensor $name:ident [$is_written:literal] $index:expr) => {
        let held = $name.1.hold::<{ $index }>($name.0);
        // SAFETY: `held` lasts as long as the kernel.
        #[allow(unused_variables)]
        let $name = unsafe { $name.1.handle::<$is_written>(&held) };
    };
    (@parameter $plan:ident $name:ident [map $is_written:literal]) => {
        $name.add_to::<$is_written>(&mut $plan, ::core::stringify!($name))
    };
    (@one $any:tt) => { 1 };
    (@parameter $plan:ident $name:ident []) => { $plan.scalar(::core::stringify!($name), $name) };
    (@parameter $plan:ident $name:ident [$T:ty, $is_written:literal, $alignment:expr]) => {
        $plan.tensor::<$T, _, $is_written>(::core::stringify!($name), $name, const { $alignment })
    };
    (@list) => { () };
    (@list $first:tt $($rest:tt)*) => { ($first, $crate::__kernel!(@list $($rest)*)) };
    (@types) => { () };
    (@types $First:ty, $($Rest:ty,)*) => { ($First, $crate::__kernel!(@types $($Rest,)*)) };
}

/// Adds a tensor map to the state of `@arguments`. Where a tensor has its alignment, a map has its place among the arguments.
#[cfg(feature = "sm90")]
#[doc(hidden)]
#[macro_export]
macro_rules! __tensor_map {
    (
        $rest:tt [$name:ident $Use:ident $is_written:literal $is_stored:literal $T:ty, $layout:expr, $tile:expr]
        [$($all:tt)*] [$($tensors:tt)*] $($state:tt)*
    ) => {
        $crate::__kernel! {
            @arguments $rest [$($all)* ($name: $name, $crate::__private::MapParameter, [map $is_written])]
            [$($tensors)* (
                $name $Use [$is_written] $T, $crate::__private::mapped::<$T, $is_stored, _, _>($layout, $tile),
                0 $(+ $crate::__kernel!(@one $all))*
            )]
            $($state)*
        }
    };
}

#[cfg(not(feature = "sm90"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __tensor_map {
    ($($any:tt)*) => {
        ::core::compile_error!("`#[tensor_map]` needs the feature `sm90` of cute-algebra");
    };
}

/// The function that gives a `Call`.
#[cfg(feature = "std")]
#[doc(hidden)]
#[macro_export]
macro_rules! __kernel_for_target {
    (
        [$(($argument:ident: $Given:ty, $Raw:ty, $how:tt))*]
        [$(($name:ident $Use:ident $View:tt $T:ty, $layout:expr, $alignment:expr))*] $numbers:tt $machine:ident
        {$visibility:vis $kernel:ident $body:block} [$($doc:tt)*] [$($other:tt)*] [$threads:expr] [$grid:expr]
        [$(($shared:ident $S:ty, $shared_layout:expr))*] [$entry:expr]
    ) => {
        $($doc)*
        $($other)*
        #[allow(non_camel_case_types, clippy::too_many_arguments)]
        $visibility fn $kernel<$($name),*>(
            $($argument: $Given),*
        ) -> $crate::Call<$crate::__kernel!(@types $($crate::__private::$Use<$T, $name>,)*)> {
            let buffers = $crate::__kernel!(@list $(($crate::__private::$Use($name, ::core::marker::PhantomData)))*);
            let mut plan = $crate::__private::Plan::new($entry, $threads, $crate::__private::Grid::blocks($grid));
            let ($($name,)* $($shared,)*) = ($($layout,)* $($shared_layout,)*);
            $($crate::__kernel!(@parameter plan $argument $how);)*
            $(plan.shared::<$S, _>(::core::stringify!($shared), $shared);)*
            plan.finish(buffers, move |$machine, pointers| {
                #[allow(unused_mut, unused_variables)]
                let mut pointers = pointers.iter();
                $(let $name = (pointers.next().expect("each tensor has a buffer").cast::<$T>(), $name);)*
                $crate::__kernel!(@begin $machine [$(($name $View $alignment))*] [$(($shared $S))*]);
                $body
            })
        }
    };
}

/// The entry, or with no emulator and no GPU only the checks of the body.
#[cfg(not(feature = "std"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __kernel_for_target {
    (
        [$(($argument:ident: $Given:ty, $Raw:ty, $how:tt))*]
        [$(($name:ident $Use:ident $View:tt $T:ty, $layout:expr, $alignment:expr))*] [$($number:ident)*] $machine:ident
        {$visibility:vis $kernel:ident $body:block} $doc:tt [$($other:tt)*] [$threads:expr] [$grid:expr]
        [$(($shared:ident $S:ty, $shared_layout:expr))*] [$entry:expr]
    ) => {
        $($other)*
        const _: () = {
            $crate::__kernel_entry!($entry, $threads, $machine, ($($argument: $Raw),*), {
                let _ = || $crate::__private::Grid::blocks($grid);
                $($crate::__private::expect_scalar($number);)*
                let ($($name,)* $($shared,)*) = ($(($name, $layout),)* $($shared_layout,)*);
                $crate::__kernel!(@begin $machine [$(($name $View $alignment))*] [$(($shared $S))*]);
                $body
            });
        };
    };
}

#[cfg(all(feature = "ptx", target_arch = "nvptx64"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __kernel_entry {
    ($entry:expr, $threads:expr, $machine:ident, $arguments:tt, $body:block) => {
        #[unsafe(export_name = $entry)]
        extern "ptx-kernel" fn __entry $arguments {
            // SAFETY: the launcher gives it such blocks, and its caller vouches for the rest.
            let $machine = &unsafe { $crate::__private::enter::<{ $threads }>() };
            $body
        }
    };
}

#[cfg(not(any(feature = "std", all(feature = "ptx", target_arch = "nvptx64"))))]
#[doc(hidden)]
#[macro_export]
macro_rules! __kernel_entry {
    ($entry:expr, $threads:expr, $machine:ident, ($($arguments:tt)*), $body:block) => {
        #[cfg(target_arch = "nvptx64")]
        ::core::compile_error!("a kernel needs the feature `ptx` of cute-algebra");
        #[allow(dead_code, clippy::too_many_arguments)]
        const fn __check<M: $crate::__private::AnyMachine>() {
            let _ = |$machine: &M, $($arguments)*| $body;
        }
    };
}
