//! One grid for each mesh of a data set.
//!
//! Each thread takes a mesh through all three steps of its job, and the threads take turns at the
//! one device. So the steps overlap, and no more meshes are in memory than there are threads.

mod inputs;
mod journal;
mod provenance;

use std::io::ErrorKind;
use std::num::NonZero;
use std::path::{Path, PathBuf, is_separator};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use anyhow::{Context, Error, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::{Value, json};
use voxlight::io::{self, Cause, Draft, check_output};
use voxlight::{GridError, GridMaker};

use super::job::{Job, open_maker};
use super::product::Request;
use super::{Args, GridOptions, usage};
use crate::report::{Report, tell};
use inputs::{Input, Inputs, Unread};
use journal::{Journal, Turn};
use provenance::{Existing, Provenance, Recipe};

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Data sets (one grid for each mesh, in the folder OUT)")]
pub struct Options {
    /// A text file that names a mesh or a folder on each line, or - for standard input
    #[arg(long, value_name = "FILE")]
    list: Option<PathBuf>,
    /// The grids' extension [default: npy]
    #[arg(long, value_name = "EXTENSION")]
    format: Option<String>,
    /// Leave out the meshes whose grid is up to date, to go on after an interruption
    #[arg(long, requires = "output")]
    skip_existing: bool,
    /// The JSON Lines file that each placement or error is added to [default: OUT/report.jsonl]
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// The folder that OUT mirrors [default: the deepest that holds all the inputs]
    #[arg(long, value_name = "FOLDER")]
    root: Option<PathBuf>,
    /// Meshes in memory at once [default: one more than the processor has threads]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

pub fn is_asked_for(Args { meshes, output, batch, .. }: &Args) -> bool {
    *batch != Options::default()
        || meshes.iter().any(|path| path.is_dir())
        || output.as_deref().is_some_and(is_folder)
}

fn is_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(is_separator)
}

struct Batch<'a> {
    options: &'a GridOptions,
    request: Request<'a>,
    /// The request and the options, as the report has them.
    description: String,
    folder: Option<&'a Path>,
    extension: &'a str,
    skip_existing: bool,
    overwrite: bool,
    /// Opened for the first grid, and again after it has failed.
    maker: Mutex<Option<GridMaker>>,
    journal: Option<Journal>,
    progress: ProgressBar,
    made: AtomicU64,
    skipped: AtomicU64,
    failed: AtomicU64,
    warned: AtomicU64,
    stopped: AtomicBool,
}

enum Failure {
    /// The others go on.
    Mesh(Error),
    /// No other mesh would fare better.
    Run(Error),
}

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        let error = error.into();
        let kind = match error.downcast_ref::<io::Error>().map(|error| &error.cause) {
            Some(Cause::Io(cause)) => Some(cause.kind()),
            _ => error.downcast_ref::<std::io::Error>().map(std::io::Error::kind),
        };
        match kind {
            Some(ErrorKind::StorageFull | ErrorKind::QuotaExceeded) => Self::Run(error),
            _ => Self::Mesh(error),
        }
    }
}

pub fn run(args: &Args, request: Request<'_>, as_json: bool) -> Result<Report> {
    let (start, options) = (Instant::now(), &args.batch);
    let batch = Batch::new(args, request)?;
    let inputs = Inputs::find(args, &|name| batch.is_grid(name), |path, it| batch.fail(path, &it))?;
    let unread = inputs.unread.clone();
    let is_empty = inputs.count() == 0 && batch.failed.load(Relaxed) == 0;
    ensure!(!is_empty, "no mesh files were found{}", unread_text(&unread));
    batch.progress.set_length(inputs.count());

    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    let (jobs, inputs) = (options.jobs.map_or(cores + 1, usize::from), Mutex::new(inputs));
    std::thread::scope(|scope| {
        let work = || batch.work(&inputs).inspect_err(|_| batch.stopped.store(true, Relaxed));
        let threads: Vec<_> = (0..jobs).map(|_| scope.spawn(work)).collect();
        threads.into_iter().try_for_each(|thread| {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    })?;
    batch.finish(start.elapsed().as_secs_f64(), &unread, as_json)
}

impl<'a> Batch<'a> {
    fn new(
        Args { output, grid, batch, overwrite, .. }: &'a Args,
        request: Request<'a>,
    ) -> Result<Self> {
        let holds = |extension: &str| request.product(Some(Path::new(&format!("*.{extension}"))));
        let default = if holds("npy").is_ok() { "npy" } else { "npz" };
        let extension = batch.format.as_deref().unwrap_or(default).trim_start_matches('.');
        holds(extension).map_err(|error| usage(format!("--format {extension}: {error}")))?;
        if let Some(folder) = output {
            let name = folder.display();
            if !is_folder(folder) && request.product(Some(folder)).is_ok() {
                let advice = "give a folder, and the kind of file with --format";
                return Err(usage(format!("{name}: a data set makes many grids; {advice}")));
            }
            std::fs::create_dir_all(folder).with_context(|| format!("cannot create {name}"))?;
        }
        let report = batch.report.clone().or(output.as_ref().map(|out| out.join("report.jsonl")));
        let template = "{wide_bar} {human_pos}/{human_len} meshes, {per_sec:0}, {eta} left";
        let progress = ProgressBar::no_length().with_style(ProgressStyle::with_template(template)?);
        Ok(Self {
            options: grid,
            request,
            description: grid.describe(request).to_string(),
            folder: output.as_deref(),
            extension,
            skip_existing: batch.skip_existing,
            overwrite: *overwrite,
            maker: Mutex::new(None),
            journal: report.map(Journal::open).transpose()?,
            progress: progress.with_finish(ProgressFinish::AndClear),
            made: 0.into(),
            skipped: 0.into(),
            failed: 0.into(),
            warned: 0.into(),
            stopped: false.into(),
        })
    }

    fn work(&self, inputs: &Mutex<Inputs>) -> Result<()> {
        while !self.stopped.load(Relaxed) {
            let Some(input) = lock(inputs).next()? else { break };
            match self.make(&input) {
                Ok(()) => {}
                Err(Failure::Mesh(error)) => self.fail(&input.path, &error)?,
                Err(Failure::Run(error)) => return Err(error),
            }
            self.progress.inc(1);
        }
        Ok(())
    }

    fn make(&self, input: &Input) -> Result<(), Failure> {
        let output = self.folder.map(|folder| input.output(folder, self.extension)).transpose()?;
        let recipe = Recipe::new(&input.path, &self.description)?;
        if let Some((path, journal)) = output.as_deref().zip(self.journal.as_ref())
            && self.existing(&mut journal.turn(), path, &recipe)? == Existing::Current
            && self.skip_existing
        {
            self.skipped.fetch_add(1, Relaxed);
            return Ok(());
        }
        let meshes = std::slice::from_ref(&input.path);
        let job = Job::read(meshes, self.options, self.request, output.as_deref())?;
        if let Some((path, folder)) =
            output.as_deref().and_then(|path| Some(path).zip(path.parent()))
        {
            let created = std::fs::create_dir_all(folder);
            created.with_context(|| format!("cannot create {}", folder.display()))?;
            check_output(path)?;
        }
        let made = self.on_device(|maker| job.compute(maker))?;

        let (Report { mut json, .. }, warnings) = made.report();
        let warnings = [&job.warnings[..], &warnings].concat();
        json["output"] = output.as_deref().map(Path::to_string_lossy).into();
        let is_warned = !warnings.is_empty();
        if is_warned {
            json["warnings"] = warnings.into();
        }
        match output.as_deref().zip(made.draft(|_| {})?).zip(self.journal.as_ref()) {
            Some(((path, draft), journal)) => {
                self.commit(journal, input, json, (path, draft), recipe)?
            }
            None => self.record(&input.path, json).map_err(Failure::Run)?,
        }
        self.made.fetch_add(1, Relaxed);
        self.warned.fetch_add(is_warned.into(), Relaxed);
        Ok(())
    }

    /// Another thread or process may have taken the name since it was asked about.
    fn commit(
        &self,
        journal: &Journal,
        input: &Input,
        mut line: Value,
        (path, draft): (&Path, Draft),
        recipe: Recipe,
    ) -> Result<(), Failure> {
        line["input"] = input.path.to_string_lossy().into();
        line["provenance"] =
            json!(Provenance::new(self.name_of(path), draft.file(), recipe.clone())?);
        let mut turn = journal.turn();
        self.existing(&mut turn, path, &recipe)?;
        // The line comes first, so that a run that is killed leaves no grid without its placement.
        turn.add(&line).map_err(Failure::Run)?;
        Ok(draft.commit()?)
    }

    fn name_of(&self, path: &Path) -> String {
        let name = self.folder.and_then(|folder| path.strip_prefix(folder).ok());
        name.unwrap_or(path).to_string_lossy().replace(is_separator, "/")
    }

    fn provenance(&self, turn: &mut Turn<'_>, path: &Path) -> std::io::Result<Option<Provenance>> {
        Provenance::of(path, turn.provenances(&self.name_of(path))?)
    }

    /// Fails if something is in the way at `path`.
    fn existing(&self, turn: &mut Turn<'_>, path: &Path, recipe: &Recipe) -> Result<Existing> {
        match path.is_file() {
            true => recipe.judge(path, self.provenance(turn, path)?, self.overwrite),
            false => Ok(Existing::Outdated),
        }
    }

    fn is_grid(&self, name: &Path) -> bool {
        self.folder.zip(self.journal.as_ref()).is_some_and(|(folder, journal)| {
            matches!(self.provenance(&mut journal.turn(), &folder.join(name)), Ok(Some(_)))
        })
    }

    fn on_device<T>(
        &self,
        work: impl FnOnce(&mut GridMaker) -> Result<T, GridError>,
    ) -> Result<T, Failure> {
        let mut slot = lock(&self.maker);
        let opened = slot.take().map_or_else(|| open_maker(self.options), Ok);
        let mut maker = opened.map_err(Failure::Run)?;
        let done = work(&mut maker);
        if !matches!(done, Err(GridError::Device(_))) {
            *slot = Some(maker);
        }
        Ok(done?)
    }

    fn fail(&self, input: &Path, error: &Error) -> Result<()> {
        self.failed.fetch_add(1, Relaxed);
        let (name, message) = (format!("{}: ", input.display()), format!("{error:#}"));
        let cause = message.strip_prefix(&name).unwrap_or(&message);
        self.progress.suspend(|| tell(format_args!("error: {name}{cause}")));
        self.record(input, json!({ "error": cause }))
    }

    fn record(&self, input: &Path, mut line: Value) -> Result<()> {
        line["input"] = input.to_string_lossy().into();
        self.journal.iter().try_for_each(|journal| journal.turn().add(&line))
    }

    /// If some meshes failed, prints the report and fails.
    fn finish(self, seconds: f64, unread: &Unread, as_json: bool) -> Result<Report> {
        self.progress.finish_and_clear();
        let [made, skipped, failed, warned] =
            [self.made, self.skipped, self.failed, self.warned].map(AtomicU64::into_inner);
        let mut text = format!("{made} made in {seconds:.2} s");
        let counts = [(warned, "with warnings"), (skipped, "already there"), (failed, "failed")];
        for (count, what) in counts.into_iter().filter(|&(count, _)| count > 0) {
            text += &format!(", {count} {what}");
        }
        text += &unread_text(unread);
        let journal = self.journal.as_ref().map(|journal| journal.path.to_string_lossy());
        text.extend(journal.iter().map(|path| format!("; see {path}")));
        let json = json!({
            "adapter": lock(&self.maker).as_ref().map(|maker| maker.gpu().adapter.get_info().name),
            "made": made,
            "warned": warned,
            "skipped": skipped,
            "failed": failed,
            "unread": unread,
            "seconds": seconds,
            "report": journal,
        });
        let report = Report { text, json };
        if failed > 0 {
            report.print(as_json)?;
        }
        ensure!(failed == 0, "{failed} of {} inputs failed", made + skipped + failed);
        Ok(report)
    }
}

fn unread_text(unread: &Unread) -> String {
    let counts: Vec<_> =
        unread.iter().map(|(extension, count)| format!("{count} .{extension}")).collect();
    match counts.is_empty() {
        true => String::new(),
        false => format!("; passed over, as their formats are not read: {}", counts.join(", ")),
    }
}

/// A thread's panic is raised when it is joined.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
