import '../dist/cli/validate-alone.js';
