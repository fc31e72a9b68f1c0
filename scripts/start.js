await import('./build.js');
await import('../bin/tapwarden.js');
