//! Reading users' files, and writing ours so that a kill leaves the old one or the new one.

use std::ffi::OsString;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::Error;
use crate::input::{self, Fault, ParseError};

const LARGEST_TEXT_MIB: u64 = 1024;

/// Receives warnings, each a whole sentence for the user.
pub(crate) type Warn<'a> = &'a mut dyn FnMut(String);

/// The text of a user's file, with the name that messages call it by.
pub(crate) struct Text {
    pub name: String,
    pub content: String,
}

impl Text {
    /// Reads a file in any usual encoding; `-` is standard input.
    pub(crate) fn read(path: &Path, warn: Warn) -> Result<Self, Error> {
        let name =
            if is_standard(path) { "standard input".into() } else { path.display().to_string() };
        let too_large = || Fault::in_file(format!("larger than {LARGEST_TEXT_MIB} MiB; split it"));
        let bytes =
            read_at_most(path, LARGEST_TEXT_MIB << 20).map_err(Error::io("read", name.as_ref()))?;
        let decoded = bytes.ok_or_else(too_large).and_then(input::decode);
        let decoded = decoded.map_err(|fault| Error::fault(&name, fault))?;
        decoded.warning.iter().for_each(|fault| warn(fault.located(&name)));
        Ok(Self { name, content: decoded.text })
    }

    /// Parses the content, and puts this file's name on any faults.
    pub(crate) fn parse<T: std::str::FromStr<Err = ParseError>>(&self) -> Result<T, Error> {
        self.content.parse().map_err(|error| self.locate(&error))
    }

    pub(crate) fn locate(&self, error: &ParseError) -> Error {
        Error::Faults { file: self.name.clone(), faults: error.faults().to_vec() }
    }
}

/// Whether `path` stands for standard input or output.
pub(crate) fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-" || path == "/dev/stdout"
}

fn read_at_most(path: &Path, limit: u64) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    if is_standard(path) {
        io::stdin().take(limit + 1).read_to_end(&mut bytes)?;
    } else {
        let file = File::open(path)?;
        let length = file.metadata()?.len();
        if length > limit {
            return Ok(None);
        }
        bytes.try_reserve_exact(length as usize + 1)?;
        file.take(limit + 1).read_to_end(&mut bytes)?;
    }
    Ok((bytes.len() as u64 <= limit).then_some(bytes))
}

/// Replaces a file in a folder that the caller has locked.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    Draft::with(path, bytes).and_then(|draft| draft.rename(path)).map_err(Error::io("write", path))
}

/// A file in the making, beside the one that it is to replace. It is removed unless it is renamed.
pub(crate) struct Draft(PathBuf);

impl Draft {
    /// Creates one for `path`, in a folder where others may be writing too.
    pub(crate) fn create(path: &Path) -> io::Result<(Self, File)> {
        let name = path.with_file_name(format!(".rooklab-{:016x}", RandomState::new().hash_one(0)));
        File::create_new(&name).map(|file| (Self(name), file))
    }

    /// Writes one for `path`, in a folder that the caller has locked. It has a fixed name, so that
    /// kills leave no more than one behind.
    pub(crate) fn with(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        let draft = Self(draft_of(path));
        // One that was left behind may be a second name of another file.
        let _ = fs::remove_file(&draft.0);
        let mut file = File::create(&draft.0)?;
        file.write_all(bytes)?;
        sync(&file)?;
        Ok(draft)
    }

    /// Gives it a second name.
    pub(crate) fn link(&self, path: &Path) -> io::Result<()> {
        fs::hard_link(&self.0, path)
    }

    pub(crate) fn rename(&self, path: &Path) -> io::Result<()> {
        fs::rename(&self.0, path)
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}

/// Where [`replace`] writes `path` first.
pub(crate) fn draft_of(path: &Path) -> PathBuf {
    let mut name = OsString::from(".");
    name.extend([path.file_name().unwrap_or_default(), ".draft".as_ref()]);
    path.with_file_name(name)
}

/// Puts `file` on the disk, where the file system offers that.
pub(crate) fn sync(file: &File) -> io::Result<()> {
    match file.sync_all() {
        Err(error) if is_unsupported(&error) => Ok(()),
        synced => synced,
    }
}

/// POSIX answers `EINVAL` for a file that cannot be synced. macOS answers `ENOTSUP` on SMB, which
/// Rust gives no kind there.
fn is_unsupported(error: &io::Error) -> bool {
    #[cfg(unix)]
    if rustix::io::Errno::from_io_error(error) == Some(rustix::io::Errno::NOTSUP) {
        return true;
    }
    matches!(error.kind(), io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput)
}

/// A name beside `path` that no file has: `rows.csv` gives `rows.LABEL-1.csv`.
pub(crate) fn free_name(path: &Path, label: &str) -> PathBuf {
    let name = |number| {
        let labelled = path.with_extension(format!("{label}-{number}"));
        labelled.with_added_extension(path.extension().unwrap_or_default())
    };
    (1..u32::MAX).map(name).find(|name| !name.exists()).unwrap_or_default()
}

/// Makes renames in `folder` survive a power cut, where the file system offers that.
pub(crate) fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

/// The folder that holds `path`.
pub(crate) fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether two paths lead to the same file, which need not exist yet.
pub(crate) fn same_file(a: &Path, b: &Path) -> bool {
    let resolved = |path: &Path| {
        path.canonicalize()
            .ok()
            .or_else(|| Some(parent(path).canonicalize().ok()?.join(path.file_name()?)))
    };
    a == b || resolved(a).is_some_and(|a| Some(a) == resolved(b))
}
