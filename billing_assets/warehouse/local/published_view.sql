-- One mart's view in marts.duckdb. It reads the files beside that database, wherever the two are copied or moved.
--
-- read_parquet takes only constants, and the one constant that tells where the open database lies is its default
-- temp_directory, `<file>.tmp`. A reader that attaches the file, or sets that folder, gets the place of the last run.
create view {view} as
from read_parquet(
    regexp_replace({folder}, '[*?[]', '[\0]', 'g') || {files},
    hive_partitioning = false
)
where (
    select
        case
            when bool_and(path = {folder} || '/marts.duckdb') then true
            else error(
                'These views would read the marts in ' || {folder} || '. Open the marts.duckdb of one workspace '
                || 'directly, in its state folder and with the default temp_directory.'
            )
        end
    from duckdb_databases()
    where parse_filename(path) = 'marts.duckdb'
)
