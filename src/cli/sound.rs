//! Where a run's sound goes: into a WAV file, and in a build with the `audio` feature to the loudspeaker.

use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

use basic::{Diagnostic, SAMPLES_A_SECOND, Session};
use hound::{SampleFormat, WavSpec, WavWriter};

/// An hour.
const MOST_SAMPLES: u32 = 3600 * SAMPLES_A_SECOND;

#[derive(Default)]
pub struct Sound {
    recording: Option<WavWriter<BufWriter<File>>>,
    /// Silence that is written only if more sound follows it.
    silence: u32,
    failure: Option<String>,
    /// A person is there to hear it.
    is_wanted: bool,
    has_apologised: bool,
    #[cfg(feature = "audio")]
    loudspeaker: Option<super::audio::Loudspeaker>,
}

impl Sound {
    pub fn new(recording: Option<&Path>, is_wanted: bool) -> Result<Self, Diagnostic> {
        let format = WavSpec {
            channels: 1,
            sample_rate: SAMPLES_A_SECOND,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        let create = |path: &Path| {
            WavWriter::create(path, format)
                .map_err(|error| Diagnostic::error(format!("cannot write {}: {error}", path.display())))
        };
        Ok(Self { recording: recording.map(create).transpose()?, is_wanted, ..Self::default() })
    }

    /// Whether anything will take the samples.
    pub fn has_listener(&self) -> bool {
        self.recording.is_some() || self.is_wanted && cfg!(feature = "audio")
    }

    /// Takes all the sound that the session has ready.
    pub fn listen(&mut self, session: &mut Session) {
        while self.has_listener()
            && let samples = session.take_sound()
            && !samples.is_empty()
        {
            if let Err(error) = self.record(&samples) {
                self.failure = Some(error);
                self.recording = None;
                if !self.has_listener() {
                    session.stop_making_sound();
                }
            }
            #[cfg(feature = "audio")]
            if self.is_wanted {
                self.loudspeaker.get_or_insert_with(super::audio::Loudspeaker::open).play(&samples);
            }
        }
    }

    fn record(&mut self, samples: &[f32]) -> Result<(), String> {
        let Some(recording) = &mut self.recording else { return Ok(()) };
        for &sample in samples {
            if sample == 0.0 {
                self.silence += 1;
                continue;
            }
            let silence = std::iter::repeat_n(0, std::mem::take(&mut self.silence) as usize);
            for level in silence.chain([(sample * f32::from(i16::MAX)) as i16]) {
                recording.write_sample(level).map_err(|error| error.to_string())?;
            }
        }
        if recording.len() >= MOST_SAMPLES { Err("the limit is an hour".into()) } else { Ok(()) }
    }

    /// Completes the file. Returns what there is to say about the run's sound.
    pub fn end_run(&mut self, session: &Session) -> Option<Diagnostic> {
        let flushed =
            self.recording.as_mut().and_then(|recording| recording.flush().err()).map(|error| error.to_string());
        if let Some(why) = self.failure.take().or(flushed) {
            return Some(Diagnostic::warning(format!("the recording of the sound is cut short: {why}")));
        }
        #[cfg(feature = "audio")]
        let why = self.loudspeaker.as_ref()?.finish()?;
        #[cfg(not(feature = "audio"))]
        let why = "this build cannot play it: build with `--features audio`";
        let is_missed = self.is_wanted && session.has_sounded() && self.recording.is_none();
        (is_missed && !std::mem::replace(&mut self.has_apologised, true)).then(|| {
            Diagnostic::warning(format!("the listing made sound, but {why}, or record it with --sound FILE.wav"))
        })
    }
}
