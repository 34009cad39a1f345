import { wordSet } from './partial-text.js';

/** Variables that make the dynamic loader, or an interpreter, bring in a library. */
export const isLoaderVariable = (name: string): boolean =>
  /^(LD_(PRELOAD|AUDIT|LIBRARY_PATH)|DYLD_INSERT_LIBRARIES|GCONV_PATH)$/.test(name);

/** Variables that a shell sets itself, or that describe the session and hold no secret. */
const customary =
  wordSet(`PATH HOME PWD OLDPWD TMPDIR TMP TEMP LANG LANGUAGE TZ TERM COLUMNS LINES USER LOGNAME SHELL
  HOSTNAME NO_COLOR DISPLAY IFS RANDOM SRANDOM SECONDS LINENO REPLY OPTARG OPTIND UID EUID PPID FUNCNAME PIPESTATUS
  OSTYPE EPOCHSECONDS EPOCHREALTIME MAPFILE SHLVL MPLBACKEND MPLCONFIGDIR OMP_NUM_THREADS PYTHONHASHSEED`);

export const isCustomaryVariable = (name: string): boolean => customary.has(name) || /^(LC_|BASH)/.test(name);

export const looksSecret = (name: string): boolean =>
  /SECRET|PASSW(OR)?D|CREDENTIAL|APIKEY|(^|_)(TOKEN|PASS|PAT|AUTH|DSN)(_|$)|(API|ACCESS|PRIVATE|SIGNING|ENCRYPTION|SSH|MASTER|LICENSE|SERVICE)_KEY|^DATABASE_URL$/i.test(
    name,
  );
