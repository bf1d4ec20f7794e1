//! Which dialog is open, and what the dialogs remember.

use std::path::PathBuf;

use crate::job::Source;
use crate::naming::Naming;
use crate::reading::Reading;

/// Something that ends the open document.
pub enum Departure {
    Open(Box<Source>),
    Quit,
}

#[derive(Default)]
pub struct Dialogs {
    pub naming: Option<Naming>,
    /// It waits until the work is saved or given up.
    pub departure: Option<Departure>,
    /// The file that was last asked for, whether or not it opened.
    pub asked: PathBuf,
    pub reading: Reading,
    /// Where the document was last saved.
    pub saved: Option<PathBuf>,
}

impl Dialogs {
    pub fn is_open(&self) -> bool {
        self.naming.is_some() || self.departure.is_some()
    }
}
