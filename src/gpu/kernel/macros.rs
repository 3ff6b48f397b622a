//! `kernel!`, which sorts a declaration's attributes and arguments. `family.rs` and `targets.rs` go on from there.
#![allow(unsafe_code)]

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
/// | `b: Option<&[T]> = layout`, also with `&mut` | `Some` buffer, or `None::<&[T]>` | an `Option` of the view |
/// | `#[tensor_map(tile)] a: &[T] = layout` | as without it | an `sm90::TensorMap`, for tiles with that shared layout |
/// | `#[tensor_map(tile)] c: &mut [T] = layout` | as without it | an `sm90::TensorMapMut` |
/// | `n: i32` | any [`Argument`](crate::Argument): a number, an array, or a struct of your own | the same |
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
/// | `#[min_blocks(3)]` | that so many blocks must fit a multiprocessor, which limits a thread's registers. It is optional. |
/// | `#[instances(T = [f16, bf16], N = [64, 128])]` | the instances of a generic kernel: one for each combination |
/// | `#[bound(Name)]` | a name for the trait that lists those. It is optional. |
///
/// Layouts and the grid may use the numbers among the arguments. Both the host and the GPU work the layouts out, so they
/// must depend on nothing else that differs between the two. The function exists only with the feature `std`.
///
/// # Families
///
/// A generic kernel lists its instances, 32 at most. A call's arguments choose among them, and one that is not listed does not
/// compile. Each instance is checked with its own types, so the body needs no bounds.
///
/// ```
/// use cute_algebra::{atom::*, prelude::*};
///
/// cute_algebra::kernel! {
///     #[threads(64)]
///     #[grid(rows)]
///     #[instances(T = [f32, i32], D = [Int<64>, Int<128>])]
///     pub fn clear<T, D: StaticInt>(machine, data: &mut [T] = Layout::row_major((rows, width)), rows: i32, width: D) {
///         fill(&mut data.slice((machine.block().0, ..)).local_partition(layout!(64), machine.thread()), T::default());
///     }
/// }
///
/// let mut data = vec![1_i32; 3 * 64];
/// assert!(format!("{:?}", clear::<i32, _, _>(&mut data, 3, int!(64))).starts_with("clear_2 "));
/// ```
///
/// The entries are `clear`, `clear_1` and so on, with the last parameter changing fastest. A second `#[instances]` adds its
/// own combinations. A constant that is no `usize` is listed with its type: `CAUSAL: bool = [false, true]`. To call the kernel
/// from generic code, give it `#[bound(Cleared)]` and write `where (): Cleared<T, D>`.
#[macro_export]
macro_rules! kernel {
    ($(
        $(#[$($attribute:tt)*])* $visibility:vis fn $name:ident
        $(<$(
            $word:ident $($constant:ident)?
            $(: $($first:ident)::+ $(<$($of_first:ty),+>)? $(+ $($next:ident)::+ $(<$($of_next:ty),+>)?)*)?
        ),+ $(,)?>)?
        ($($arguments:tt)*) $body:block
    )*) => {$(
        $crate::__kernel! {
            @attributes [$([$($attribute)*])*]
            {
                $visibility $name $body ($($arguments)*)
                [$($(($word $($constant)?))+)?]
                [$($($word $($constant)? $(: $($first)::+ $(<$($of_first),+>)? $(+ $($next)::+ $(<$($of_next),+>)?)*)?,)+)?]
            }
            ($($arguments)*) [] [] [] [] [] {[::core::stringify!($name)] [0] [(pub(self)) $name] []}
        }
    )*};
}

/// The state of `@attributes` is: the rest, the kernel, its arguments, its documentation, other attributes, one list for each
/// of threads, grid and shared, and the options: entry, blocks, bound and instances. That of `@arguments` is: the rest, all so
/// far, the tensors and the numbers.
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
    (@attributes [[entry($entry:expr)] $($rest:tt)*] $k:tt $a:tt $d:tt $o:tt $t:tt $g:tt $s:tt {$e:tt $($others:tt)*}) => {
        $crate::__kernel!(@attributes [$($rest)*] $k $a $d $o $t $g $s {[$entry] $($others)*});
    };
    (@attributes [[min_blocks($blocks:expr)] $($rest:tt)*] $k:tt $a:tt $d:tt $o:tt $t:tt $g:tt $s:tt {$e:tt $m:tt $b:tt $i:tt}) => {
        $crate::__kernel!(@attributes [$($rest)*] $k $a $d $o $t $g $s {$e [$blocks] $b $i});
    };
    (
        @attributes [[bound($Bound:ident)] $($rest:tt)*]
        {$visibility:vis $name:ident $($k:tt)*} $a:tt $d:tt $o:tt $t:tt $g:tt $s:tt {$e:tt $m:tt $b:tt $i:tt}
    ) => {
        $crate::__kernel!(@attributes [$($rest)*] {$visibility $name $($k)*} $a $d $o $t $g $s {$e $m [($visibility) $Bound] $i});
    };
    (
        @attributes [[instances($($lists:tt)*)] $($rest:tt)*]
        $k:tt $a:tt $d:tt $o:tt $t:tt $g:tt $s:tt {$e:tt $m:tt $b:tt [$($i:tt)*]}
    ) => {
        $crate::__kernel!(@attributes [$($rest)*] $k $a $d $o $t $g $s {$e $m $b [$($i)* [$($lists)*]]});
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
    (@attributes [] $k:tt ($machine:ident $(, $($arguments:tt)*)?) $($s:tt)*) => {
        $crate::__kernel!(@arguments [$($($arguments)*)?] [] [] [] $machine $k $($s)*);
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
    (
        @arguments [$(#[aligned($bytes:expr)])? $name:ident: Option<&mut [$T:ty]> = $layout:expr $(, $($rest:tt)*)?]
        [$($all:tt)*] [$($tensors:tt)*] $($state:tt)*
    ) => {
        $crate::__kernel! {
            @arguments [$($($rest)*)?] [$($all)* ($name: ::core::option::Option<$name>, *mut $T, [$T, true, [$($bytes,)? 16][0]])]
            [$($tensors)* ($name MaybeWrite (RawViewMut) $T, $layout, [$($bytes,)? 16][0])] $($state)*
        }
    };
    (
        @arguments [$(#[aligned($bytes:expr)])? $name:ident: Option<&[$T:ty]> = $layout:expr $(, $($rest:tt)*)?]
        [$($all:tt)*] [$($tensors:tt)*] $($state:tt)*
    ) => {
        $crate::__kernel! {
            @arguments [$($($rest)*)?] [$($all)* ($name: ::core::option::Option<$name>, *const $T, [$T, false, [$($bytes,)? 16][0]])]
            [$($tensors)* ($name MaybeRead (RawView) $T, $layout, [$($bytes,)? 16][0])] $($state)*
        }
    };
    (@arguments [$(#$aligned:tt)? $name:ident: $(Option<)? & $($rest:tt)*] $($state:tt)*) => {
        ::core::compile_error!(::core::concat!(
            "a tensor is a slice with a layout, as in `", ::core::stringify!($name), ": &[f32] = Layout::row_major((m, n))`"
        ));
    };
    (@arguments [$name:ident: $T:ty $(, $($rest:tt)*)?] [$($all:tt)*] $tensors:tt [$($numbers:tt)*] $($state:tt)*) => {
        $crate::__kernel!(@arguments [$($($rest)*)?] [$($all)* ($name: $T, $T, [])] $tensors [$($numbers)* ($name: $T)] $($state)*);
    };
    (@arguments [] $($state:tt)*) => {
        $crate::__family!($($state)*);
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
    (@tensor $name:ident ($View:ident) $alignment:expr) => {
        #[allow(unused_mut, unused_variables)]
        let mut $name = (!$name.0.is_null()).then(|| {
            $crate::__kernel!(@tensor $name $View $alignment);
            $name
        });
    };
    (@tensor $name:ident [$is_written:literal] $index:expr) => {
        let held = $name.1.hold::<{ $index }>($name.0);
        // SAFETY: `held` lasts as long as the kernel.
        #[allow(unused_variables)]
        let $name = unsafe { $name.1.handle::<$is_written>(&held) };
    };
    (@parameter $visit:ident $name:ident [map $is_written:literal]) => {
        $name.describe::<$is_written>(::core::stringify!($name), $visit)
    };
    (@parameter $visit:ident $name:ident []) => { $crate::__private::describe_number($name, $visit) };
    (@parameter $visit:ident $name:ident [$T:ty, $is_written:literal, $alignment:expr]) => {
        $crate::__private::describe_tensor::<$T, _, $is_written>(::core::stringify!($name), *$name, const { $alignment }, None, $visit)
    };
    // What takes no bytes is no parameter of an entry.
    (@count ($name:ident: $Given:ty, $Raw:ty, $how:tt)) => { (::core::mem::size_of::<$Raw>() > 0) as usize };
    (@threads $threads:expr) => {
        const _: () = ::core::assert!(
            ::core::matches!($threads as i32, threads @ 32..=1024 if threads % 32 == 0),
            "limit: a block has 1 to 32 warps of 32 threads"
        );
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
                0 $(+ $crate::__kernel!(@count $all))*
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
