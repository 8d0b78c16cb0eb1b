-- Macros that turn a cell of keys and values into entries, and entries into one JSON object.

create macro pair(item, pattern) as {'key': regexp_extract(item, pattern, 1), 'value': regexp_extract(item, pattern, 2)};

create macro split_pairs(cell, separator, pattern) as
list_transform(string_split_regex(rtrim(cell, '; '), separator), lambda item: pair(item, pattern));

create macro object_entries(object) as list_transform(
    list_zip(json_keys(object), object ->> '$.*'), lambda zipped: {'key': zipped[1], 'value': zipped[2]}
);

create macro keyed(entries) as
case when list_bool_and(list_transform(entries, lambda entry: coalesce(entry.key, '') <> '')) is not false then entries end;

-- This spelling is parsed once, where any other list is parsed again for each item.
create macro listed_as_google_does(cell) as case
    when not contains(cell, '"Value"')
        then list_transform([try(from_json(cell, '[{"key": "varchar", "value": "varchar"}]'))], lambda items: keyed(items))[1]
end;

create macro read_entries(cell) as case
    when cell is null or cell in ('{}', '[]') then []
    when prefix(cell, '{') and json_valid(cell) then object_entries(cell)
    when prefix(cell, '"') then try(object_entries('{' || cell || '}'))
    when prefix(cell, '[') then coalesce(listed_as_google_does(cell), keyed(try(list_transform(
        cell::json::json[],
        lambda item: {
            'key': coalesce(item ->> 'key', item ->> 'Key', item ->> 0),
            'value': coalesce(item ->> 'value', item ->> 'Value', item ->> 1)
        }
    ))))
    when prefix(cell, 'key:') then split_pairs(cell[5:], ';\pZ*key:', '(?s)^(.*?)(?:\pZ+value:(.*))?$')
    -- Athena prints a map as {a=b, c=d}, and its values may hold commas.
    when regexp_full_match(cell, '(?s)\{[^"=]+=.*\}') then split_pairs(
        regexp_replace(cell[2:-2], ', ([^,= ]+=)', chr(31) || '\1', 'g'), chr(31), '(?s)^(.*?)=(.*)$'
    )
    when not prefix(cell, '{') then keyed(split_pairs(
        cell,
        case when contains(cell, ';') then ';' else ',' end,
        '^\s*([^=]+?)\s*=\s*(.*)$'
    ))
end;

-- A compact object of filled, unpadded ASCII text, whose keys have `key_prefix` or are AWS's own. Else null.
create macro tags_as_they_are(object, key_prefix) as case
    when regexp_full_match(
        object,
        replace('\{(?:TAG(?:,TAG)*)?\}', 'TAG', '"(?:' || key_prefix || '|aws_)[!#-\[\]-~]+":"[!#-\[\]-~]+(?: +[!#-\[\]-~]+)*"')
    ) then replace(replace(object, '{"' || key_prefix, '{"'), ',"' || key_prefix, ',"')
end;

create macro entry_keys(entries) as list_transform(entries, lambda entry: entry.key);

create macro folded_keys(entries) as
list_transform(entries, lambda entry: lower(replace(replace(entry.key, '_', ''), '-', '')));

-- The first of each key. Joining text is three times faster than building a map for to_json.
create macro entries_json(entries, keys) as '{' || list_aggregate(
    list_transform(entries, lambda entry, place: case
        when list_position(keys, keys[place]) = place then concat(to_json(entry.key), ':', to_json(entry.value))
    end),
    'string_agg',
    ','
) || '}';

create macro entries_object(cell) as to_json(map_from_entries(read_entries(cell)));

create macro read_fields(cell, pointers) as case
    when prefix(cell, '{') then coalesce(try(cell ->> pointers), try(entries_object(cell) ->> pointers))
    when prefix(cell, '[') then try(entries_object(cell) ->> pointers)
end;
