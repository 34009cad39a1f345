import { words, wordSet } from './partial-text.js';

/** Modules that can do nothing outside the process, or nothing that a handler of this folder does not see. */
const standardLibrary =
  words(`__future__ abc argparse array ast asyncio atexit base64 binascii bisect builtins bz2 cProfile
  calendar cmath codecs collections colorsys concurrent configparser contextlib contextvars copy csv dataclasses datetime
  dbm decimal difflib dis doctest email encodings enum errno faulthandler fcntl filecmp fileinput fnmatch fractions
  functools gc getopt getpass gettext glob graphlib gzip hashlib heapq hmac html http.HTTPStatus http.cookies importlib
  inspect io ipaddress itertools json keyword linecache locale logging lzma math mimetypes mmap multiprocessing numbers
  operator optparse os pathlib pickle platform plistlib posixpath pprint pstats queue quopri random re reprlib resource
  sched secrets select selectors shelve shlex shutil signal socket sqlite3 stat statistics string struct subprocess sys
  sysconfig tarfile tempfile textwrap threading time timeit token tokenize tomllib traceback tracemalloc types typing
  unicodedata unittest urllib.error urllib.parse uuid warnings wave weakref xml zipfile zlib zoneinfo`);

export const dataLibraries =
  wordSet(`IPython PIL PyPDF2 altair arrow attr attrs bokeh bs4 catboost chardet cv2 cycler dask
  dateutil docx duckdb folium geopandas h5py imageio jinja2 joblib jsonschema lightgbm lxml markdown matplotlib
  mpl_toolkits mpmath netCDF4 networkx nltk numba numexpr numpy openpyxl orjson pandas patsy pdfplumber plotly plotnine
  polars pptx pyarrow pydantic pylab pypdf pytz regex reportlab rich scipy seaborn shapely skimage sklearn soundfile
  squarify statsmodels sympy tabulate toml tomli torch tqdm typing_extensions wordcloud xarray xgboost xlrd xlsxwriter
  yaml`);

/** Allowed where the boundary grants a host or a socket. Their destinations are then judged one by one. */
export const networkModules = words('aiohttp http httpx requests ssl urllib urllib3');

export const usualModules: readonly string[] = [...standardLibrary, ...dataLibraries];

/** Whether a list holds the module, or a package that it lies in. */
export function listsModule(list: ReadonlySet<string>, module: string): boolean {
  const steps = module.split('.', 4);
  return steps.some((_, index) => list.has(steps.slice(0, index + 1).join('.')));
}

/** The programs of the default boundary. Those that run other code have it screened in turn. */
export const usualPrograms =
  wordSet(`awk b2sum base32 base64 basename bash bc bunzip2 bzcat bzip2 cal cat chmod cksum cmp
  col column comm cp csplit csvcut csvformat csvgrep csvjoin csvjson csvlook csvsort csvstat cut dash datamash date dc dd
  df diff dirname dos2unix du egrep env expand expr factor fgrep file find fmt fold gawk getopt gnuplot grep gunzip gzip
  head hexdump iconv id in2csv join jq less ln look ls mawk md5sum mkdir mkfifo mktemp more mv nice nl nohup nproc numfmt
  od paste patch perl pr printenv python python3 readlink realpath rev rg rm rmdir sdiff sed seq sh sha1sum sha224sum
  sha256sum sha384sum sha512sum shuf sleep sort split sqlite3 stat stdbuf strings sum tac tail tar tee time timeout touch
  tput tr tree truncate tsort uname unexpand uniq unix2dos unxz unzip wc whoami which xargs xxd xz xzcat yes yq zcat
  zgrep zip zstd`);
