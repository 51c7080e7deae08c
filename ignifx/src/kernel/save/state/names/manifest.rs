//! The types and functions of one build, as a later build needs to know them, and their text.

use std::fmt;

/// What a build has that a save can name. The engine's own types are not listed.
#[derive(Clone, Default)]
pub(in crate::kernel) struct Manifest {
    pub types: Vec<TypeEntry>,
    pub functions: Vec<FunctionEntry>,
    /// It was worked out from a save that has none, so it lists only what that save names.
    pub is_partial: bool,
}

#[derive(Clone, Default)]
pub(in crate::kernel) struct TypeEntry {
    /// Its id, or else its Rust path.
    pub name: String,
    /// Its `Role`. In a partial manifest it is empty, but for a resource's.
    pub role: String,
    /// A hash of its impl block without its name, or empty.
    pub code: String,
    /// The names of its saved fields.
    pub fields: Vec<String>,
    /// This and the rest are known of the running build only.
    pub path: &'static str,
    pub old_ids: &'static [&'static str],
    pub aliases: &'static [&'static str],
}

#[derive(Clone, Default)]
pub(in crate::kernel) struct FunctionEntry {
    /// The name of the type that it is a method of.
    pub owner: Option<String>,
    /// A method's name, or a free function's path.
    pub name: String,
    /// `handler`, `work`, `easing` or `other`.
    pub sort: String,
    /// A hash of the types of its parameters. The hashes are empty where they are not known, and
    /// leave out its own name and its type's.
    pub signature: String,
    pub body: String,
    /// Of the body without its literals.
    pub shape: String,
    /// Of the statements in its impl block that hand it to something.
    pub uses: String,
    /// Known of the running build only.
    pub aliases: &'static [&'static str],
}

pub(super) const RESOURCE: &str = "Resource";

impl TypeEntry {
    pub fn has_id(&self) -> bool {
        !self.name.contains("::")
    }

    pub fn is_resource(&self) -> bool {
        self.role == RESOURCE
    }
}

impl Manifest {
    /// Reads what `Display` wrote. It passes over lines and columns that it does not know.
    pub fn parse(text: &str) -> Self {
        let mut manifest = Self::default();
        for line in text.lines() {
            let mut columns = line.split('\t');
            let word = columns.next();
            let mut next = || columns.next().unwrap_or_default().to_owned();
            match word {
                Some("partial") => manifest.is_partial = true,
                Some("type") => manifest.types.push(TypeEntry {
                    name: next(),
                    role: next(),
                    code: next(),
                    fields: next().split_whitespace().map(str::to_owned).collect(),
                    ..TypeEntry::default()
                }),
                Some("fn") => manifest.functions.push(FunctionEntry {
                    owner: Some(next()).filter(|it| !it.is_empty()),
                    name: next(),
                    sort: next(),
                    signature: next(),
                    body: next(),
                    shape: next(),
                    uses: next(),
                    aliases: &[],
                }),
                _ => {}
            }
        }
        manifest
    }
}

impl fmt::Display for Manifest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_partial {
            writeln!(f, "partial")?;
        }
        for entry @ TypeEntry { name, role, code, fields, .. } in &self.types {
            match entry.has_id() {
                true => writeln!(f, "type\t{name}\t{role}")?,
                false => writeln!(f, "type\t{name}\t{role}\t{code}\t{}", fields.join(" "))?,
            }
        }
        for FunctionEntry { owner, name, sort, signature, body, shape, uses, .. } in &self.functions
        {
            let owner = owner.as_deref().unwrap_or_default();
            writeln!(f, "fn\t{owner}\t{name}\t{sort}\t{signature}\t{body}\t{shape}\t{uses}")?;
        }
        Ok(())
    }
}
