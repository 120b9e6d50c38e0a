extends SceneTree
## Exports a level from the command line.

const Dependencies := preload("export/dependencies.gd")
const Exporter := preload("exporter.gd")
const LevelLoader := preload("export/level_loader.gd")

const USAGE: String = """usage: godot --headless --path PROJECT -s addons/sequa/export.gd -- SCENE OUTPUT [--strict]
A relative path starts from the project. With --strict, nothing is written if anything is left out."""
# Set for the run that follows an import.
const IMPORTED_VARIABLE: String = "SEQUA_EXPORT_IMPORTED"
const MAX_LISTED_PATHS: int = 10


func _initialize() -> void:
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	var strict: bool = arguments.erase("--strict")
	if arguments.size() != 2 or arguments[0].begins_with("-") or arguments[1].begins_with("-"):
		printerr(USAGE)
		quit(2)
		return
	var source: String = ProjectSettings.localize_path(arguments[0])
	if not OS.has_environment(IMPORTED_VARIABLE) and Dependencies.new(source).needs_import():
		OS.set_environment(IMPORTED_VARIABLE, "1")
		quit(LevelLoader.import_and_rerun(get_script().resource_path, OS.get_cmdline_user_args()))
		return
	quit(0 if await _export(arguments[0], arguments[1], strict) else 1)


func _export(source: String, output: String, strict: bool) -> bool:
	if output.get_extension().to_lower() != "json":
		return _fail("%s: the output must be a .json file" % output)
	var loader: LevelLoader = LevelLoader.new()
	await loader.load_level(self, source)
	if loader.errors:
		var errors: PackedStringArray = Dependencies.new(ProjectSettings.localize_path(source)).errors
		return _fail("%s did not load:\n  %s" % [source, "\n  ".join(errors if errors else loader.errors)])
	if not loader.level:
		return _fail("%s: it is not a scene that this project can load" % source)
	var exporter: Exporter = Exporter.new(loader.level, output)
	for cause: String in exporter.report.left_out:
		var paths: PackedStringArray = exporter.report.left_out[cause]
		var listed: String = ", ".join(paths.slice(0, MAX_LISTED_PATHS))
		printerr("left out: %s (%d): %s%s" % [cause, paths.size(), listed, ", ..." if paths.size() > MAX_LISTED_PATHS else ""])
	for note: String in exporter.report.format_notes():
		printerr(note)
	if strict and exporter.report.left_out:
		return _fail("nothing is written, because of --strict")
	var failure: String = exporter.write()
	if failure:
		return _fail(failure)
	print("wrote %s: %d exported, %d left out" % [output, exporter.objects.size(), exporter.report.count_left_out()])
	return true


func _fail(message: String) -> bool:
	printerr(message)
	return false
