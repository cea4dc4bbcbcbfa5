import rea_app_dconf from "../../guest/rea_app_dconf.py" with { type: "text" };
import rea_app_home from "../../guest/rea_app_home.py" with { type: "text" };
import rea_app_processes from "../../guest/rea_app_processes.py" with { type: "text" };
import rea_app_windows from "../../guest/rea_app_windows.py" with { type: "text" };
import rea_decode from "../../guest/rea_decode.py" with { type: "text" };
import rea_home_spelling from "../../guest/rea_home_spelling.py" with { type: "text" };
import rea_limits from "../../guest/rea_limits.py" with { type: "text" };
import rea_printed from "../../guest/rea_printed.py" with { type: "text" };
import rea_read_dconf from "../../guest/rea_read_dconf.py" with { type: "text" };
import rea_read_json from "../../guest/rea_read_json.py" with { type: "text" };
import rea_read_sqlite from "../../guest/rea_read_sqlite.py" with { type: "text" };
import rea_read_xml from "../../guest/rea_read_xml.py" with { type: "text" };
import rea_runtime from "../../guest/rea_runtime.py" with { type: "text" };
import rea_text from "../../guest/rea_text.py" with { type: "text" };
import rea_trees from "../../guest/rea_trees.py" with { type: "text" };
import rea_unpack from "../../guest/rea_unpack.py" with { type: "text" };
import rea_values from "../../guest/rea_values.py" with { type: "text" };
import rea_view_file from "../../guest/rea_view_file.py" with { type: "text" };

/** The Python modules that lie beside the class, by name. */
export const RUNTIME_MODULES: Readonly<Record<string, string>> = {
  rea_app_dconf,
  rea_app_home,
  rea_app_processes,
  rea_app_windows,
  rea_decode,
  rea_home_spelling,
  rea_limits,
  rea_printed,
  rea_read_dconf,
  rea_read_json,
  rea_read_sqlite,
  rea_read_xml,
  rea_runtime,
  rea_text,
  rea_trees,
  rea_unpack,
  rea_values,
  rea_view_file,
};
