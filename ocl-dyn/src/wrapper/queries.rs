//! A wrapper's typed queries, and its `Display` as the list of their answers.

use std::fmt;

/// Gives a wrapper the typed getters of one of core's query tables, with this crate's error.
macro_rules! forward_getters {
    (@row $Info:ident $meta:tt $Variant:ident($Value:ty)) => {};
    (@row $Info:ident [$(#[$meta:meta])*] $Variant:ident($Value:ty) $getter:ident) => {
        $(#[$meta])*
        #[doc = ""]
        #[doc = concat!("See [`", stringify!($Info), "::", stringify!($Variant), "`].")]
        pub fn $getter(&self) -> $crate::Result<$Value> {
            Ok(self.as_core().$getter()?)
        }
    };
    (
        $Wrapper:ident, $Info:ident => $Result:ident;
        $(
            $(#[$meta:meta])*
            $Variant:ident($Value:ty) = $constant:ident
            $(, fn $getter:ident)?
            $(, since $since:ident $(or $extension:literal)?)?
            $(, with $with:expr)?;
        )*
    ) => {
        /// Queries. One that is newer than the version in effect is an error of the kind
        /// [`Unsupported`](crate::ErrorKind::Unsupported).
        impl $Wrapper {
            /// Asks the driver one query, named by a value.
            pub fn info(&self, info: $Info) -> $crate::Result<$Result> {
                Ok(self.as_core().info(info)?)
            }

            /// The bytes of the answer to any `param_name`, such as a vendor's own.
            pub fn info_raw(&self, param_name: u32) -> $crate::Result<Vec<u8>> {
                Ok(self.as_core().info_raw(param_name)?)
            }

            /// The extensions that it lists.
            pub fn extensions(&self) -> $crate::Result<$crate::Extensions> {
                Ok($crate::Extensions::new(self.as_core().extensions()?))
            }

            $($crate::wrapper::forward_getters!(
                @row $Info [$(#[$meta])*] $Variant($Value) $($getter)?
            );)*
        }

        /// Lists the answer to every query that the version in effect has.
        impl std::fmt::Display for $Wrapper {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                $crate::wrapper::show_fields(f, stringify!($Wrapper), $Info::ALL, |it| self.info(it))
            }
        }

        /// Its name and its handle, for a line in a log.
        impl std::fmt::Debug for $Wrapper {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                let (name, raw) = (self.name().unwrap_or_default(), self.as_core().as_ptr());
                write!(f, "{}({name:?}, {raw:p})", stringify!($Wrapper))
            }
        }

        impl From<$Wrapper> for String {
            fn from(wrapper: $Wrapper) -> Self {
                format!("{wrapper}")
            }
        }
    };
}
pub(crate) use forward_getters;

/// Writes an object as a struct of its queries and their answers.
pub(crate) fn show_fields<Info: Copy + fmt::Debug, Answer: fmt::Debug>(
    f: &mut fmt::Formatter<'_>,
    name: &str,
    queries: &[Info],
    ask: impl Fn(Info) -> crate::Result<Answer>,
) -> fmt::Result {
    let mut fields = f.debug_struct(name);
    for &query in queries {
        let name = format!("{query:?}");
        match ask(query) {
            Ok(answer) => fields.field(&name, &answer),
            Err(error) if error.kind() == crate::ErrorKind::Unsupported => continue,
            Err(error) if error.kind() == crate::ErrorKind::Driver => fields.field(&name, &error),
            // There is no such object, and every query would say the same.
            Err(error) => return fields.field("Error", &error).finish(),
        };
    }
    fields.finish()
}
