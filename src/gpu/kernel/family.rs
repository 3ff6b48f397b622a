//! From a sorted declaration to the list of its instances. A kernel that is not generic has one.

/// An instance is a chain of the items that give its parameters: `((() (type T = f16;)) (const N: usize = 64;))`.
///
/// It ends in `__kernel_for_target!`, which gets the signature, the declaration, and for a family its trait and instances.
#[doc(hidden)]
#[macro_export]
macro_rules! __family {
    (
        $all:tt $tensors:tt $numbers:tt $machine:ident {$visibility:vis $kernel:ident $body:block $arguments:tt $words:tt $generics:tt}
        $doc:tt $other:tt $threads:tt $grid:tt $shared:tt {$entry:tt $blocks:tt $bound:tt $lists:tt}
    ) => {
        $crate::__family! {
            @begin $words $lists [$bound $generics] {($visibility) $kernel $doc $other $all $tensors $numbers}
            {$all $tensors $numbers $machine $body $threads $grid $shared $entry $blocks [$arguments $threads $shared $lists $body]}
        }
    };
    (@begin [] [] $family:tt $($state:tt)*) => { $crate::__kernel_for_target!($($state)*); };
    (@begin [] $($state:tt)*) => { ::core::compile_error!("only a generic kernel has `#[instances]`"); };
    (@begin $words:tt [] $($state:tt)*) => {
        ::core::compile_error!("a generic kernel lists its instances, as in `#[instances(T = [f16, bf16])]`");
    };
    (@begin $words:tt $($state:tt)*) => { $crate::__family!(@names $words [] $($state)*); };

    (@names [(const $name:ident) $($words:tt)*] [$($names:tt)*] $($state:tt)*) => {
        $crate::__family!(@names [$($words)*] [$($names)* $name] $($state)*);
    };
    (@names [($name:ident) $($words:tt)*] [$($names:tt)*] $($state:tt)*) => {
        $crate::__family!(@names [$($words)*] [$($names)* $name] $($state)*);
    };
    (@names [] $names:tt $lists:tt [$($family:tt)*] $($state:tt)*) => {
        $crate::__family!(@lists [] [] $lists [] [$($family)* $names] $($state)*);
    };

    // The state is: the rest of one attribute, its instances so far, the other attributes, and the finished instances.
    (@lists [] [$($new:tt)*] [$next:tt $($lists:tt)*] [$($done:tt)*] $($state:tt)*) => {
        $crate::__family!(@lists $next [()] [$($lists)*] [$($done)* $($new)*] $($state)*);
    };
    (@lists [] [$($new:tt)*] [] [$($done:tt)*] $($state:tt)*) => {
        $crate::__family! {
            @suffixes [$($done)* $($new)*] [
                "" "_1" "_2" "_3" "_4" "_5" "_6" "_7" "_8" "_9" "_10" "_11" "_12" "_13" "_14" "_15" "_16"
                "_17" "_18" "_19" "_20" "_21" "_22" "_23" "_24" "_25" "_26" "_27" "_28" "_29" "_30" "_31"
            ] [] $($state)*
        }
    };
    (@lists [$name:ident: $Type:ty = [$($value:expr),+ $(,)?] $(, $($rest:tt)*)?] $($state:tt)*) => {
        $crate::__family!(@cross [$((const $name: $Type = $value;))+] [] [$($($rest)*)?] $($state)*);
    };
    (@lists [$name:ident = [$($value:literal),+ $(,)?] $($rest:tt)*] $($state:tt)*) => {
        $crate::__family!(@lists [$name: usize = [$($value),+] $($rest)*] $($state)*);
    };
    (@lists [$name:ident = [$($Value:ty),+ $(,)?] $(, $($rest:tt)*)?] $($state:tt)*) => {
        $crate::__family!(@cross [$((type $name = $Value;))+] [] [$($($rest)*)?] $($state)*);
    };
    (@lists $($state:tt)*) => {
        ::core::compile_error!("each parameter has a list, as in `#[instances(T = [f16, bf16], N = [64, 128])]`");
    };
    (@cross [$($item:tt)*] [$($crossed:tt)*] $rest:tt [$first:tt $($others:tt)*] $($state:tt)*) => {
        $crate::__family!(@cross [$($item)*] [$($crossed)* $(($first $item))*] $rest [$($others)*] $($state)*);
    };
    (@cross $items:tt $crossed:tt $rest:tt [] $($state:tt)*) => { $crate::__family!(@lists $rest $crossed $($state)*); };

    (@suffixes [$instance:tt $($instances:tt)*] [$suffix:tt $($suffixes:tt)*] [$($done:tt)*] $($state:tt)*) => {
        $crate::__family!(@suffixes [$($instances)*] [$($suffixes)*] [$($done)* ($instance $suffix)] $($state)*);
    };
    (@suffixes [] $suffixes:tt $instances:tt $family:tt $signature:tt $declaration:tt) => {
        $crate::__kernel_for_target!($signature $declaration $family $instances);
    };
    (@suffixes $($state:tt)*) => { ::core::compile_error!("limit: a kernel has at most 32 instances"); };

    (@items ()) => {};
    (@items ($before:tt ($item:item))) => {
        $crate::__family!(@items $before);
        #[allow(dead_code)]
        $item
    };
}
