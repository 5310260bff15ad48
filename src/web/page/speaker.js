// Plays the samples that a run makes, one piece straight after another.

/** Samples come in bursts, so they are played this many seconds late. */
const HEAD_START = 0.1;
/** Sound that has fallen this many seconds behind the run starts afresh. */
const LONGEST_LAG = 0.6;
const BELL = { hertz: 800, seconds: 0.1, loudness: 0.15 };

export class Speaker {
  /** @type {AudioContext | undefined} */
  #context;
  /** @type {Set<AudioBufferSourceNode>} */
  #queued = new Set();
  #next = 0;
  #ringsUntil = 0;
  #isMuted = false;
  #samplesASecond;

  /** @param {number} samplesASecond */
  constructor(samplesASecond) {
    this.#samplesASecond = samplesASecond;
    // A browser allows sound only after its user has done something.
    for (const gesture of ["pointerup", "keydown"]) addEventListener(gesture, () => this.#wake(), { capture: true });
  }

  #wake() {
    // At the samples' own rate the pieces join without a click.
    this.#context ??= new AudioContext({ sampleRate: this.#samplesASecond });
    if (this.#context.state === "suspended") this.#context.resume();
  }

  /** @param {boolean} isMuted */
  setMuted(isMuted) {
    this.#isMuted = isMuted;
    if (isMuted) this.hush();
  }

  hush() {
    for (const source of this.#queued) source.stop();
    this.#queued.clear();
    this.#next = 0;
  }

  /** A terminal's bell. */
  ring() {
    const context = this.#context;
    if (!context || this.#isMuted || context.currentTime < this.#ringsUntil) return;
    this.#ringsUntil = context.currentTime + BELL.seconds;
    const bell = new OscillatorNode(context, { frequency: BELL.hertz });
    bell.connect(new GainNode(context, { gain: BELL.loudness })).connect(context.destination);
    bell.start();
    bell.stop(this.#ringsUntil);
  }

  /** @param {Float32Array} samples */
  play(samples) {
    const context = this.#context;
    if (!context || this.#isMuted || samples.length === 0) return;
    const now = context.currentTime;
    if (this.#next > now + LONGEST_LAG) this.hush();
    if (this.#next <= now) this.#next = Math.ceil((now + HEAD_START) * context.sampleRate) / context.sampleRate;
    if (samples.some((sample) => sample !== 0)) {
      const buffer = context.createBuffer(1, samples.length, this.#samplesASecond);
      buffer.getChannelData(0).set(samples);
      const source = new AudioBufferSourceNode(context, { buffer });
      source.connect(context.destination);
      source.onended = () => this.#queued.delete(source);
      this.#queued.add(source);
      source.start(this.#next);
    }
    this.#next += samples.length / this.#samplesASecond;
  }
}
