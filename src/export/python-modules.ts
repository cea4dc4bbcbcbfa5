// The Python modules that read views and grade tasks, by the names under which they import each other.

import rea_comparing from "../guest/rea_comparing.py" with { type: "text" };
import rea_content_lines from "../guest/rea_content_lines.py" with { type: "text" };
import rea_decode from "../guest/rea_decode.py" with { type: "text" };
import rea_grade from "../guest/rea_grade.py" with { type: "text" };
import rea_home_spelling from "../guest/rea_home_spelling.py" with { type: "text" };
import rea_limits from "../guest/rea_limits.py" with { type: "text" };
import rea_line_checks from "../guest/rea_line_checks.py" with { type: "text" };
import rea_normal_form from "../guest/rea_normal_form.py" with { type: "text" };
import rea_odf from "../guest/rea_odf.py" with { type: "text" };
import rea_odf_reader from "../guest/rea_odf_reader.py" with { type: "text" };
import rea_odf_sheets from "../guest/rea_odf_sheets.py" with { type: "text" };
import rea_odf_styles from "../guest/rea_odf_styles.py" with { type: "text" };
import rea_office from "../guest/rea_office.py" with { type: "text" };
import rea_office_budget from "../guest/rea_office_budget.py" with { type: "text" };
import rea_office_elements from "../guest/rea_office_elements.py" with { type: "text" };
import rea_office_grid from "../guest/rea_office_grid.py" with { type: "text" };
import rea_office_package from "../guest/rea_office_package.py" with { type: "text" };
import rea_office_paragraph from "../guest/rea_office_paragraph.py" with { type: "text" };
import rea_ooxml from "../guest/rea_ooxml.py" with { type: "text" };
import rea_ooxml_cell_formats from "../guest/rea_ooxml_cell_formats.py" with { type: "text" };
import rea_ooxml_properties from "../guest/rea_ooxml_properties.py" with { type: "text" };
import rea_ooxml_reader from "../guest/rea_ooxml_reader.py" with { type: "text" };
import rea_ooxml_relationships from "../guest/rea_ooxml_relationships.py" with { type: "text" };
import rea_ooxml_sheets from "../guest/rea_ooxml_sheets.py" with { type: "text" };
import rea_pointer from "../guest/rea_pointer.py" with { type: "text" };
import rea_pointer_checks from "../guest/rea_pointer_checks.py" with { type: "text" };
import rea_printed from "../guest/rea_printed.py" with { type: "text" };
import rea_read_dconf from "../guest/rea_read_dconf.py" with { type: "text" };
import rea_read_json from "../guest/rea_read_json.py" with { type: "text" };
import rea_read_sqlite from "../guest/rea_read_sqlite.py" with { type: "text" };
import rea_read_xml from "../guest/rea_read_xml.py" with { type: "text" };
import rea_resolve from "../guest/rea_resolve.py" with { type: "text" };
import rea_runs from "../guest/rea_runs.py" with { type: "text" };
import rea_same_content from "../guest/rea_same_content.py" with { type: "text" };
import rea_served from "../guest/rea_served.py" with { type: "text" };
import rea_text from "../guest/rea_text.py" with { type: "text" };
import rea_trees from "../guest/rea_trees.py" with { type: "text" };
import rea_unchanged from "../guest/rea_unchanged.py" with { type: "text" };
import rea_unpack from "../guest/rea_unpack.py" with { type: "text" };
import rea_values from "../guest/rea_values.py" with { type: "text" };
import rea_verifier from "../guest/rea_verifier.py" with { type: "text" };
import rea_view_file from "../guest/rea_view_file.py" with { type: "text" };

export const PYTHON_MODULES: Readonly<Record<string, string>> = {
  rea_comparing,
  rea_content_lines,
  rea_decode,
  rea_grade,
  rea_home_spelling,
  rea_limits,
  rea_line_checks,
  rea_normal_form,
  rea_odf,
  rea_odf_reader,
  rea_odf_sheets,
  rea_odf_styles,
  rea_office,
  rea_office_budget,
  rea_office_elements,
  rea_office_grid,
  rea_office_package,
  rea_office_paragraph,
  rea_ooxml,
  rea_ooxml_cell_formats,
  rea_ooxml_properties,
  rea_ooxml_reader,
  rea_ooxml_relationships,
  rea_ooxml_sheets,
  rea_pointer,
  rea_pointer_checks,
  rea_printed,
  rea_read_dconf,
  rea_read_json,
  rea_read_sqlite,
  rea_read_xml,
  rea_resolve,
  rea_runs,
  rea_same_content,
  rea_served,
  rea_text,
  rea_trees,
  rea_unchanged,
  rea_unpack,
  rea_values,
  rea_verifier,
  rea_view_file,
};
