import js from '@eslint/js'

export default [
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'max-len': ['error', 110], 'prefer-const': 'error' } },
  // tsc knows the browser's globals.
  { files: ['console/**'], rules: { 'no-undef': 'off' } },
  // These scripts share one scope, which tsc checks.
  {
    files: ['src/browser/page/**'],
    languageOptions: { sourceType: 'script' },
    rules: { 'no-undef': 'off' },
  },
]
