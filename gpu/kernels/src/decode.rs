//! Attention for one new token of each sequence, over a paged cache. Several heads of queries share each head of keys.
//!
//! A block has four such queries. Sixteen lanes share a token, with eight features each, so the block has eight teams. Each keeps
//! a softmax of its own over its tokens, and they merge at the end.

use cute_algebra::{Multiple, atom::*, prelude::*};

/// The tokens in a page.
pub const PAGE: int_type!(16) = int!(16);
/// The features of a head.
pub const HEAD: int_type!(128) = int!(128);
/// `log2(e) / sqrt(128)`.
const SCALE: f32 = 0.127_517_43;

cute_algebra::kernel! {
    /// Sequence `s` has `lengths[s]` tokens, at least one, in the pages that row `s` of `table` begins with. `group` heads of
    /// queries share each of the `heads` of the cache.
    #[threads(128)]
    #[grid(sequences, heads, group.get() / 4)]
    #[shared(parts: f32 = layout!((128, 4, 8)).then(Swizzle::<1, 2, 3>::new()), states: f32 = layout!((2, 4, 8)))]
    pub fn decode(
        machine,
        queries: &[bf16] = Layout::row_major((sequences, heads, group, HEAD)),
        keys: &[bf16] = Layout::row_major((pages, PAGE, heads, HEAD)),
        values: &[bf16] = Layout::row_major((pages, PAGE, heads, HEAD)),
        table: &[i32] = Layout::row_major((sequences, most_pages)),
        lengths: &[i32] = layout!(sequences),
        out: &mut [bf16] = Layout::row_major((sequences, heads, group, HEAD)),
        sequences: i32,
        heads: i32,
        group: Multiple<4>,
        pages: i32,
        most_pages: i32,
    ) {
        let ((sequence, head, quartet), thread) = (machine.block(), machine.thread());
        let (team, lane, length) = (thread / 16, thread % 16, lengths.read(sequence));
        // (feature, which of the team's two tokens, page)
        let own_part = |cache: RawView<bf16, _>| {
            let pages = cache.slice((.., .., head, ..)).gather::<0>(table.slice((sequence, ..))).select(shape!(2, 1, 0));
            pages.zipped_divide(shape!(8, 8, 1)).slice(((.., team, 0), (lane, .., ..)))
        };
        let (keys, values) = (own_part(keys), own_part(values));

        let mut loaded = Fragment::new(layout!((8, 4)), bf16::ZERO);
        copy(&queries.slice((sequence, head, .., ..)).select(shape!(1, 0)).local_tile(shape!(8, 4), (lane, quartet)), &mut loaded);
        let mut queries = machine.convert::<f32, _>(&loaded); // (feature, query)
        queries.map_inplace(|feature| *feature *= SCALE);
        let (mut sums, mut greatest, mut totals) = (Fragment::new(layout!((8, 4)), 0.0), [f32::MIN; 4], [0.0; 4]);

        let reader = TiledCopy::new(UniversalCopy::<bf16, 16>::new(), ThreadValue::new(layout!(1), layout!(8)));
        let (mut key, mut value) = (Fragment::new(layout!((8, 2)), bf16::ZERO), Fragment::new(layout!((8, 2)), bf16::ZERO));
        for page in 0..(length + 15) / 16 {
            // The gather tests this too. But there only some lanes could fail, and ptxas would add a second copy of the shuffles.
            let index = table.read((sequence, page));
            assert!((index as u32) < pages as u32, "the table has the index {index}, for a mode of size {pages}");
            // A page may hold anything after the sequence's end, so that is not loaded.
            let left = length - team - 16 * page;
            let exists = [0, 8].map(|token| token < left);
            let mut load = |token: i32| {
                reader.copy(machine, &keys.slice((.., token, page)), &mut key.view_mut().slice((.., token)));
                reader.copy(machine, &values.slice((.., token, page)), &mut value.view_mut().slice((.., token)));
            };
            if exists[0] {
                load(0);
                if exists[1] {
                    load(1);
                }
            }
            let (key, value) = (machine.convert::<f32, _>(&key), machine.convert::<f32, _>(&value));
            unroll(int!(4), |query| {
                let (own, scores) = (query as usize, [0, 1].map(|token| {
                    let mut dot = 0.0;
                    unroll(int!(8), |at| dot = machine.mul_add(queries[(at, query)], key[(at, token)], dot));
                    let score = machine.lanes_reduce(int!(16), dot, |a, b| a + b);
                    if exists[token as usize] { score } else { f32::NEG_INFINITY }
                }));
                let new = greatest[own].max(scores[0]).max(scores[1]);
                let [kept, first, second] = [greatest[own], scores[0], scores[1]].map(|score| machine.exp2(score - new));
                (greatest[own], totals[own]) = (new, machine.mul_add(totals[own], kept, first + second));
                unroll(int!(8), |at| {
                    let added = machine.mul_add(first, value[(at, 0)], sums[(at, query)] * kept);
                    sums[(at, query)] = machine.mul_add(second, value[(at, 1)], added);
                });
            });
        }

        copy(&sums, &mut parts.slice((.., .., team)).local_tile(shape!(8, 4), (lane, 0)));
        if lane == 0 {
            let mut own = Fragment::new(layout!((2, 4)), 0.0);
            unroll(int!(4), |query| (own[(0, query)], own[(1, query)]) = (greatest[query as usize], totals[query as usize]));
            copy(&own, &mut states.slice((.., .., team)));
        }
        machine.sync();
        let (mut all, mut out) = (Fragment::new(layout!((2, 4, 8)), 0.0), out.slice((sequence, head, .., thread)).local_tile(int!(4), quartet));
        copy(&states, &mut all);
        unroll(int!(4), |query| {
            let (mut most, mut total, mut sum) = (f32::MIN, 0.0, 0.0);
            unroll(int!(8), |team| most = most.max(all[(0, query, team)]));
            unroll(int!(8), |team| {
                let weight = machine.exp2(all[(0, query, team)] - most);
                total = machine.mul_add(weight, all[(1, query, team)], total);
                sum = machine.mul_add(weight, parts.read((thread, query, team)), sum);
            });
            out.write(query, machine.convert_one::<bf16>(sum * machine.recip(total)));
        });
    }
}
