//! What the page's worker calls. A question and its reply are JSON, and take turns in one buffer.

mod drawing;
mod reply;

use cute_algebra::__private::{Mentions, atom_names, function_names};
use std::sync::Mutex;

static BUFFER: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// Gives the buffer this length, and returns its start.
// SAFETY: no other symbol of the module has this name.
#[unsafe(no_mangle)]
pub extern "C" fn buffer_of(len: usize) -> *mut u8 {
    let mut buffer = BUFFER.lock().unwrap();
    buffer.resize(len, 0);
    buffer.as_mut_ptr()
}

/// Puts the reply in the place of the question, and returns its length.
// SAFETY: no other symbol of the module has this name.
#[unsafe(no_mangle)]
pub extern "C" fn answer() -> usize {
    let mut buffer = BUFFER.lock().unwrap();
    *buffer = serde_json::to_vec(&reply::to(&serde_json::from_slice(&buffer).unwrap())).unwrap();
    buffer.len()
}

/// Puts the names of the functions and atoms into the buffer, and returns its length.
// SAFETY: no other symbol of the module has this name.
#[unsafe(no_mangle)]
pub extern "C" fn names() -> usize {
    let names = serde_json::json!({
        "functions": function_names(),
        "atoms": atom_names().collect::<Vec<_>>(),
        "all": Mentions::known_names().collect::<Vec<_>>(),
    });
    let mut buffer = BUFFER.lock().unwrap();
    *buffer = serde_json::to_vec(&names).unwrap();
    buffer.len()
}
