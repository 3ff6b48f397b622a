//! Run-time layouts for `serde`: strings in their notation, which every later release reads.

use crate::{dynamic::DynLayout, tsl::TiledStrided};
use alloc::string::String;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

macro_rules! as_text {
    ($Type:ty) => {
        /// Reads the text that `FromStr` reads. It needs the feature `serde`.
        impl<'de> Deserialize<'de> for $Type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
            }
        }

        /// Writes the text that `Display` writes, and refuses what could not be read back. It needs the feature `serde`.
        impl Serialize for $Type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let text = alloc::string::ToString::to_string(self);
                text.parse::<Self>().map_err(ser::Error::custom)?;
                serializer.serialize_str(&text)
            }
        }
    };
}

as_text!(DynLayout);
as_text!(TiledStrided);
