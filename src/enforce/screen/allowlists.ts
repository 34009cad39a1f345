import { words, wordSet } from './partial-text.js';

/** Modules that can do nothing outside the process, or nothing that a handler of this folder does not see. */
const standardLibrary = words(`
  __future__ abc argparse array ast asyncio atexit base64 binascii bisect builtins bz2 calendar cmath cmd
  codecs collections colorsys concurrent configparser contextlib contextvars copy copyreg cProfile csv
  dataclasses datetime dbm decimal difflib dis doctest email encodings enum errno faulthandler fcntl filecmp
  fileinput fnmatch fractions functools gc getopt getpass gettext glob graphlib gzip hashlib heapq hmac html
  http.cookies http.HTTPStatus importlib inspect io ipaddress itertools json keyword linecache locale
  logging lzma mailbox math mimetypes mmap multiprocessing ntpath numbers operator optparse os pathlib
  pickle platform plistlib posixpath pprint profile pstats queue quopri random re reprlib resource sched
  secrets select selectors shelve shlex shutil signal socket sqlite3 stat statistics string stringprep
  struct subprocess symtable sys sysconfig tarfile tempfile textwrap threading time timeit token tokenize
  tomllib traceback tracemalloc types typing unicodedata unittest urllib.error urllib.parse uuid warnings
  wave weakref xml zipfile zlib zoneinfo
`);

export const dataLibraries = wordSet(`
  adjustText altair arch arrow arviz astropy attr attrs Bio bokeh bs4 cartopy catboost category_encoders
  chardet click cmocean colorama colorcet cv2 cvxpy cycler dask dateutil docx dotenv duckdb emcee faker
  fastparquet fiona fitz folium fpdf gensim geopandas graphviz great_tables h5py hdbscan holidays holoviews
  html5lib humanize igraph imageio imblearn IPython jax jinja2 joblib jsonschema keras librosa lifelines
  lightgbm linearmodels lmfit loguru lxml markdown matplotlib matplotlib_venn missingno mlxtend
  more_itertools mpl_toolkits mplfinance mpmath natsort netCDF4 networkx nltk numba numexpr numpy odf
  openpyxl optuna orjson ortools pandas patsy pdfplumber pendulum PIL pingouin pint plotly plotnine pmdarima
  polars pptx prettytable prophet pulp pyarrow pydantic pydot pygal pylab pymc pymupdf pypdf PyPDF2 pyproj
  pyreadstat pytest pytz pywt qrcode qutip rapidfuzz rasterio rdkit regex reportlab rich scipy seaborn shap
  shapely simplejson simpy skimage sklearn sortedcontainers soundfile spacy sqlalchemy squarify statsmodels
  sympy tables tabulate tensorflow termcolor textblob tifffile toml tomli toolz torch torchvision tqdm typer
  typing_extensions ujson umap uncertainties unidecode wordcloud xarray xgboost xlrd xlsxwriter xlwt
  xmltodict yaml zarr
`);

/** Allowed where the boundary grants a host or a socket. Their destinations are then judged one by one. */
export const networkModules = words('aiohttp http httpx requests ssl urllib urllib3');

export const usualModules: readonly string[] = [...standardLibrary, ...dataLibraries];

/** Whether a list holds the module, or a package that it lies in. */
export function listsModule(list: ReadonlySet<string>, module: string): boolean {
  const steps = module.split('.', 4);
  return steps.some((_, index) => list.has(steps.slice(0, index + 1).join('.')));
}

/** The programs of the default boundary. Those that run other code have it screened in turn. */
export const usualPrograms = wordSet(`
  awk b2sum base32 base64 basename bash bc bunzip2 bzcat bzip2 cal cat chmod cksum clear cmp col column comm
  convert cp csplit csvcut csvformat csvgrep csvjoin csvjson csvlook csvsort csvstat cut dash datamash date
  dc dd df diff diff3 dirname dos2unix dot du egrep env expand expr factor fgrep file find fmt fold free
  gawk getopt gnuplot grep gunzip gzip head hexdump iconv id identify in2csv install join jq less ln look ls
  magick mawk md5sum mkdir mkfifo mktemp mlr more mv nice nl nohup nproc numfmt od paste patch pdftotext
  perl pr printenv python python3 readlink realpath rev rg rm rmdir sdiff sed seq sh sha1sum sha224sum
  sha256sum sha384sum sha512sum shuf sleep sort split sqlite3 stat stdbuf strings sum sync tac tail tar tee
  time timeout touch tput tr tree truncate tsort uname unexpand uniq unix2dos unlink unxz unzip wc which
  whoami xargs xmllint xxd xz xzcat yes yq zcat zgrep zip zstd
`);
