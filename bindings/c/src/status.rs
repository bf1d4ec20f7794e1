//! Statuses and their messages, and the guard that keeps panics from crossing into C.

use std::any::Any;
use std::borrow::Cow;
use std::cell::RefCell;
use std::ffi::c_char;
use std::fmt::Display;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use navtile::{
    BakeError, EditsError, ImportError, MeshError, ReadError, RouteError, SettingsError, WorldError,
};

/// How a call went.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum NtStatus {
    /// It succeeded.
    Ok = 0,
    /// There is no answer, such as no floor near the position. Nothing is at fault.
    NotFound = 1,
    /// A pointer was null.
    NullPointer = 2,
    /// A position, a measure or an option makes no sense.
    InvalidArgument = 3,
    /// What an id, a location or a path names is gone, or belongs to another mesh or crowd.
    Stale = 4,
    /// The list is longer than your array, which holds its start.
    BufferTooSmall = 5,
    /// The call needs the mesh itself, and was given a snapshot.
    Snapshot = 6,
    /// The system refused to open, read or write a file.
    Io = 7,
    /// A file or its bytes are damaged, or of another kind or version.
    BadData = 8,
    /// navtile itself is at fault. Destroy the handles that the call could change.
    Internal = 9,
}

thread_local! {
    /// The message of this thread's latest failure, with a closing zero.
    static MESSAGE: RefCell<String> = const { RefCell::new(String::new()) };
}

/// The cause of this thread's latest status other than `NT_STATUS_OK`, or an empty string. It is
/// valid until the next such status on this thread.
#[unsafe(no_mangle)]
pub extern "C" fn nt_last_error() -> *const c_char {
    let text = MESSAGE.try_with(|message| {
        let message = message.borrow();
        (!message.is_empty()).then(|| message.as_ptr().cast())
    });
    text.ok().flatten().unwrap_or(c"".as_ptr())
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn nt_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Runs the body of a call, and turns its error or its panic into a status.
#[inline(always)]
pub(crate) fn guard(body: impl FnOnce() -> Result<(), Failure>) -> NtStatus {
    let run = || body().map_or_else(Failure::report, |()| NtStatus::Ok);
    catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(report_panic)
}

#[cold]
fn report_panic(payload: Box<dyn Any + Send>) -> NtStatus {
    let owned = payload.downcast_ref::<String>().map(String::as_str);
    let text = owned.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
    Failure::new(NtStatus::Internal, format_args!("navtile panicked: {text}")).report()
}

/// A status other than `Ok`, with its message.
pub(crate) struct Failure {
    status: NtStatus,
    message: Cow<'static, str>,
}

impl Failure {
    pub const OFF_MESH: Self = Self::not_found("the position is off the mesh");

    #[cold]
    pub fn new(status: NtStatus, message: impl Display) -> Self {
        Self { status, message: message.to_string().into() }
    }

    pub fn invalid(message: impl Display) -> Self {
        Self::new(NtStatus::InvalidArgument, message)
    }

    /// This is an everyday answer, so it allocates nothing.
    pub const fn not_found(message: &'static str) -> Self {
        Self { status: NtStatus::NotFound, message: Cow::Borrowed(message) }
    }

    /// Makes a converter that names the file that an error is about.
    pub fn in_file<E: Into<Self>>(path: &str) -> impl Fn(E) -> Self {
        move |error| {
            let failure = error.into();
            Self::new(failure.status, format_args!("{path}: {}", failure.message))
        }
    }

    #[cold]
    fn report(self) -> NtStatus {
        // The message is gone while its thread ends, and the status must then do.
        let _ = MESSAGE.try_with(|message| {
            let mut message = message.borrow_mut();
            message.clear();
            message.push_str(&self.message);
            message.push('\0');
        });
        self.status
    }
}

impl From<MeshError> for Failure {
    #[cold]
    fn from(error: MeshError) -> Self {
        let status = match error {
            MeshError::StaleObstacle
            | MeshError::StaleOffMeshLink
            | MeshError::StaleDoor
            | MeshError::StaleAgent
            | MeshError::StalePolygon(_) => NtStatus::Stale,
            MeshError::Invalid { .. } => NtStatus::Internal,
            _ => NtStatus::InvalidArgument,
        };
        Self::new(status, error)
    }
}

impl From<WorldError> for Failure {
    fn from(error: WorldError) -> Self {
        Self::new(world_status(&error), error)
    }
}

fn world_status(error: &WorldError) -> NtStatus {
    match error {
        WorldError::InSize { cause, .. } => world_status(cause),
        WorldError::Io(_) | WorldError::NotAFile | WorldError::UnreadableTile { .. } => {
            NtStatus::Io
        }
        WorldError::Sizes(_)
        | WorldError::OffMeshLink(_)
        | WorldError::OtherSettings { .. }
        | WorldError::CannotPrune(_)
        | WorldError::NoFloorToKeep(_)
        | WorldError::AllPruned { .. } => NtStatus::InvalidArgument,
        _ => NtStatus::BadData,
    }
}

impl From<EditsError> for Failure {
    fn from(error: EditsError) -> Self {
        let status = match error {
            EditsError::Io(_) | EditsError::NotAFile => NtStatus::Io,
            EditsError::OtherSettings(_) | EditsError::OtherSizes { .. } => {
                NtStatus::InvalidArgument
            }
            _ => NtStatus::BadData,
        };
        Self::new(status, error)
    }
}

impl From<ReadError> for Failure {
    fn from(error: ReadError) -> Self {
        Self::new(read_status(&error), error)
    }
}

fn read_status(error: &ReadError) -> NtStatus {
    match error {
        ReadError::InFile { cause, .. } => read_status(cause),
        ReadError::Io(_) => NtStatus::Io,
        ReadError::Options(_) => NtStatus::InvalidArgument,
        _ => NtStatus::BadData,
    }
}

impl From<ImportError> for Failure {
    fn from(error: ImportError) -> Self {
        Self::new(import_status(&error), error)
    }
}

fn import_status(error: &ImportError) -> NtStatus {
    match error {
        ImportError::InFile { cause, .. } => import_status(cause),
        ImportError::Io(_) => NtStatus::Io,
        _ => NtStatus::BadData,
    }
}

impl From<RouteError> for Failure {
    fn from(error: RouteError) -> Self {
        match error {
            RouteError::Mesh(error) => error.into(),
            RouteError::World(error) => error.into(),
            _ => Self::invalid(error),
        }
    }
}

impl From<BakeError> for Failure {
    fn from(error: BakeError) -> Self {
        Self::invalid(error)
    }
}

impl From<SettingsError> for Failure {
    fn from(error: SettingsError) -> Self {
        Self::invalid(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::InvalidInput => Self::invalid(error),
            _ => Self::new(NtStatus::Io, error),
        }
    }
}
