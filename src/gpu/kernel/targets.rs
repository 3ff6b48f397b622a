//! The code of a kernel for the target at hand: a function on the host, and entries on a GPU.
#![allow(unsafe_code)]

/// The function that gives a `Call`. In a family, each instance makes its plan in an impl of the family's trait.
#[cfg(feature = "std")]
#[doc(hidden)]
#[macro_export]
macro_rules! __kernel_for_target {
    (
        @function {
            ($($visibility:tt)*) $kernel:ident [$($doc:tt)*] [$($other:tt)*] [$(($argument:ident: $Given:ty, $Raw:ty, $how:tt))*]
            [$(($name:ident $Use:ident $View:tt $T:ty, $layout:expr, $alignment:expr))*] $numbers:tt
        }
        [$($generics:tt)*] [$($bounds:tt)*] $plan:expr
    ) => {
        $($doc)*
        $($other)*
        #[allow(non_camel_case_types, private_bounds, clippy::too_many_arguments)]
        $($visibility)* fn $kernel<$($generics)* $($name),*>(
            $($argument: $Given),*
        ) -> $crate::Call<$crate::__kernel!(@types $($crate::__private::$Use<$T, $name>,)*)>
        where
            $($bounds)*
        {
            let buffers = $crate::__kernel!(@list $(($crate::__private::$Use($name, ::core::marker::PhantomData)))*);
            $crate::__private::Plan::with_buffers($plan, buffers)
        }
    };
    (
        @plan {
            [$(($argument:ident: $Given:ty, $Raw:ty, $how:tt))*]
            [$(($name:ident $Use:ident $View:tt $T:ty, $layout:expr, $alignment:expr))*] [$(($number:ident: $Number:ty))*]
            $machine:ident $body:block [$threads:expr] [$grid:expr] [$(($shared:ident $S:ty, $shared_layout:expr))*] [$entry:expr] $blocks:tt $text:tt
        }
        $suffix:tt
    ) => {{
        $crate::__kernel!(@threads $threads);
        $($crate::__private::expect_argument($number);)*
        let grid = $crate::__private::Grid::blocks($grid);
        let ($($name,)* $($shared,)*) = ($($layout,)* $($shared_layout,)*);
        #[allow(unused_mut)]
        let mut plan = $crate::__private::Plan::new(
            (::core::concat!($entry, $suffix), const { $crate::__private::digest(::core::stringify!($text)) }, $threads, grid),
            ($($argument,)* $($shared,)*),
            |($($argument,)* $($shared,)*), _visitor| {
                true $(&& $crate::__kernel!(@parameter _visitor $argument $how))*
                    $(&& $crate::__private::describe_shared::<$S, _>(::core::stringify!($shared), *$shared, _visitor))*
            },
            |_values, $machine, _pointers| {
                #[allow(unused_mut, unused_variables)]
                let (($($argument,)* $($shared,)*), mut pointers) = (*_values, _pointers.iter());
                $(let $name = (pointers.next().expect("each tensor has a buffer").cast::<$T>(), $name);)*
                $crate::__kernel!(@begin $machine [$(($name $View $alignment))*] [$(($shared $S))*]);
                $body
            },
        );
        $(plan.add_shared::<$S, _>(::core::stringify!($shared), $shared);)*
        plan
    }};
    (@instance ($items:tt $suffix:tt) $declaration:tt [$(($number:ident: $Number:ty))*] [$Bound:ident $($name:ident)*]) => {
        const _: () = {
            $crate::__family!(@items $items);
            impl $Bound<$($name),*> for () {
                #[inline]
                fn plan(($($number,)*): ($($Number,)*)) -> $crate::__private::Plan {
                    $crate::__kernel_for_target!(@plan $declaration $suffix)
                }
            }
        };
    };
    (@instances [$($other:tt)*] [$($instance:tt)*] $declaration:tt $numbers:tt $bound:tt) => {
        $($other)*
        const _: () = { $($crate::__kernel_for_target!(@instance $instance $declaration $numbers $bound);)* };
    };
    ($signature:tt $declaration:tt) => {
        $crate::__kernel_for_target!(@function $signature [] [] $crate::__kernel_for_target!(@plan $declaration ""));
    };
    (
        {$visibility:tt $kernel:ident $doc:tt [$($other:tt)*] $all:tt $tensors:tt [$(($number:ident: $Number:ty))*]} $declaration:tt
        [[($($trait_visibility:tt)*) $Bound:ident] [$($generics:tt)*] [$($name:ident)*]] $instances:tt
    ) => {
        $($other)*
        #[doc = ::core::concat!("`()` has this for each instance of the kernel `", ::core::stringify!($kernel), "`.")]
        #[allow(non_camel_case_types)]
        #[diagnostic::on_unimplemented(message = "the kernel has no instance for these arguments", note = "add it to its `#[instances]`")]
        $($trait_visibility)* trait $Bound<$($generics)*> {
            #[doc(hidden)]
            fn plan(numbers: ($($Number,)*)) -> $crate::__private::Plan;
        }
        $crate::__kernel_for_target!(@instances [$($other)*] $instances $declaration [$(($number: $Number))*] [$Bound $($name)*]);
        $crate::__kernel_for_target! {
            @function {$visibility $kernel $doc [$($other)*] $all $tensors []} [$($generics)*] [(): $Bound<$($name),*>]
            <() as $Bound<$($name),*>>::plan(($($number,)*))
        }
    };
}

/// The entries, or with no emulator and no GPU only the checks of the body.
#[cfg(not(feature = "std"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __kernel_for_target {
    (
        @instance ($items:tt $suffix:tt) {
            [$(($argument:ident: $Given:ty, $Raw:ty, $how:tt))*]
            [$(($name:ident $Use:ident $View:tt $T:ty, $layout:expr, $alignment:expr))*] [$(($number:ident: $Number:ty))*]
            $machine:ident $body:block
            [$threads:expr] [$grid:expr] [$(($shared:ident $S:ty, $shared_layout:expr))*] [$entry:expr] [$blocks:expr] $text:tt
        }
    ) => {
        const _: () = {
            $crate::__family!(@items $items);
            $crate::__kernel!(@threads $threads);
            $crate::__kernel_entry!(::core::concat!($entry, $suffix), $threads, $blocks, $text, $machine, ($($argument: $Raw),*), {
                let _ = || $crate::__private::Grid::blocks($grid);
                $($crate::__private::expect_argument($number);)*
                let ($($name,)* $($shared,)*) = ($(($name, $layout),)* $($shared_layout,)*);
                $crate::__kernel!(@begin $machine [$(($name $View $alignment))*] [$(($shared $S))*]);
                $body
            });
        };
    };
    ($signature:tt $declaration:tt) => {
        $crate::__kernel_for_target!($signature $declaration [[] [] []] [(() "")]);
    };
    ({$visibility:tt $kernel:ident $doc:tt [$($other:tt)*] $($rest:tt)*} $declaration:tt [$bound:tt [$($generics:tt)*] $names:tt] [$($instance:tt)*]) => {
        $($other)*
        const _: () = {
            // It keeps the imports of the bounds in use.
            #[allow(dead_code)]
            trait __Bounds<$($generics)*> {}
            $($crate::__kernel_for_target!(@instance $instance $declaration);)*
        };
    };
}

#[cfg(all(feature = "ptx", target_arch = "nvptx64"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __kernel_entry {
    ($entry:expr, $threads:expr, $blocks:expr, $text:tt, $machine:ident, $arguments:tt, $body:block) => {
        #[unsafe(export_name = $entry)]
        #[allow(improper_ctypes_definitions)]
        extern "ptx-kernel" fn __entry $arguments {
            const __DIGEST: u64 = $crate::__private::digest(::core::stringify!($text));
            // SAFETY: the launcher gives it such blocks, and its caller vouches for the rest.
            let $machine = &unsafe { $crate::__private::enter::<{ $threads }, { $blocks }, __DIGEST>() };
            $body
        }
    };
}

#[cfg(not(any(feature = "std", all(feature = "ptx", target_arch = "nvptx64"))))]
#[doc(hidden)]
#[macro_export]
macro_rules! __kernel_entry {
    ($entry:expr, $threads:expr, $blocks:expr, $text:tt, $machine:ident, ($($arguments:tt)*), $body:block) => {
        #[cfg(target_arch = "nvptx64")]
        ::core::compile_error!("a kernel needs the feature `ptx` of cute-algebra");
        #[allow(dead_code, clippy::too_many_arguments)]
        const fn __check<M: $crate::__private::AnyMachine>() {
            let _ = |$machine: &M, $($arguments)*| $body;
        }
    };
}
