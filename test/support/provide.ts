// Installs ahead of the tests what they would install themselves: `browser` or `services`.
if (process.argv[2] === 'browser') await (await import('./browser.ts')).chromiumPath();
else (await import('./services.ts')).provideServices();

export {};
