import fc from 'fast-check';

// Every run tries the same inputs, so a failure is never a matter of luck. SEED=n tries others.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 1) });
