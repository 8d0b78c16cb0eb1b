-- Macros that turn a cell into a value. Each gives null for what it cannot read, and tries the vendors' own
-- spelling first: the branches for other spellings run only on the rows that need them.

create macro unpadded(cell) as case
    when cell < '!' or suffix(cell, ' ') or suffix(cell, chr(9)) or prefix(cell, chr(160)) or suffix(cell, chr(160))
        then nullif(regexp_replace(cell, '^[\s\x{a0}]+|[\s\x{a0}]+$', '', 'g'), '')
    else cell
end;

-- Numbers

create macro without_symbol(cell, currency) as replace(replace(cell, upper(currency), ''), case upper(currency)
    when 'EUR' then '€' when 'GBP' then '£' when 'CNY' then '¥' when 'JPY' then '¥' when 'INR' then '₹'
    else case when suffix(upper(currency), 'D') then '$' else '' end
end, '');

create macro with_plain_sign(cell) as
regexp_replace(trim(translate(cell, '−－．０１２３４５６７８９', '--.0123456789')), '^\((.*)\)$|^([^-]*)-$', '-\1\2');

-- 1,234 and 1.234 are read only where their mark is known to be the file's decimal mark.
create macro ungrouped(cell, decimal_mark) as case
    when regexp_full_match(cell, '[-+]?[1-9]\d{0,2}[.,]\d{3}')
        then case when decimal_mark <> '' and contains(cell, decimal_mark) then replace(cell, ',', '.') end
    when regexp_full_match(cell, '[-+]?\d*[.,]?\d+([eE][-+]?\d+)?') then replace(cell, ',', '.')
    when regexp_full_match(cell, '[-+]?[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d+)?') then replace(cell, ',', '')
    when regexp_full_match(cell, '[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?') then replace(replace(cell, '.', ''), ',', '.')
    when regexp_full_match(cell, '[-+]?[1-9]\d{0,2}([ ''’\x{a0}\x{202f}]\d{3})+([.,]\d+)?')
        then replace(regexp_replace(cell, '[^-\d.,]', '', 'g'), ',', '.')
end;

-- A one-item list names its item, so that the expression is written and worked out once.
create macro plain_number(cell, decimal_mark, currency) as
list_transform([with_plain_sign(without_symbol(cell, currency))], lambda signed: ungrouped(signed, decimal_mark))[1];

-- Times

-- Dots mean day first, unless a spreadsheet may have made them from a vendor's month-first slashes.
create macro day_with_year_last(parts, month_first) as try(case
    when parts.mark = '.' and not month_first then make_date(parts.year::int, parts.second::int, parts.first::int)
    when (month_first and parts.mark = '/') or parts.second::int > 12 or parts.first::int = parts.second::int
        then make_date(parts.year::int, parts.first::int, parts.second::int)
    when parts.first::int > 12 then make_date(parts.year::int, parts.second::int, parts.first::int)
end);

create macro spelled_day(cell, month_first) as case
    when regexp_full_match(cell, '\d{8}') then try_strptime(cell, '%Y%m%d')
    when regexp_matches(cell, '^\d{4}\D')
        then try_strptime(cell, ['%Y-%m-%d', '%Y/%m/%d', '%Y.%m.%d', '%Y年%m月%d日'])
    when regexp_full_match(cell, '\d\d?[-/.]\d\d?[-/.]\d{4}') then day_with_year_last(
        regexp_extract(cell, '(\d+)(.)(\d+).(\d+)', ['first', 'mark', 'second', 'year']), month_first
    )
    when month_first and regexp_full_match(cell, '\d\d?/\d\d?/\d\d') then try_strptime(cell, '%m/%d/%y')
    when regexp_matches(cell, '\d{4}$')
        then try_strptime(cell, ['%d %b %Y', '%d %B %Y', '%d-%b-%Y', '%b %d, %Y', '%B %d, %Y', '%b %d %Y'])
    else try_strptime(cell, '%d-%b-%y')
end;

create macro time_of_day(clock, half) as case
    when clock = '' then interval 0 second
    when half = '' then try_cast('2000-01-01 ' || clock as timestamp) - timestamp '2000-01-01'
    else try_strptime(clock || upper(half), ['%I:%M:%S%p', '%I:%M%p']) - timestamp '1900-01-01'
end;

create macro zone_offset(sign, hours, minutes) as
to_minutes(case sign when '-' then -1 else 1 end * (('0' || hours)::int * 60 + ('0' || minutes)::int));

create macro spelled_time(cell, month_first) as list_transform(
    [regexp_extract(
        cell,
        '(?i)^(.+?)(?:(?:T|,? +)(\d\d?:\d\d(?::\d\d(?:\.\d+)?)?)[ \x{202f}]?([AP]M)?'
        || ' ?(?:Z|UTC|GMT)?(?:([-+])([01]\d):?([0-5]\d)?)?)?$',
        ['day', 'clock', 'half', 'sign', 'hours', 'minutes']
    )],
    lambda piece: spelled_day(piece.day, month_first) + time_of_day(piece.clock, piece.half)
    - zone_offset(piece.sign, piece.hours, piece.minutes)
)[1];

-- A bare cast would drop an offset, and read 03/04/26 as the year 3.
create macro read_time(cell, month_first) as case
    when cell is null then null
    when regexp_full_match(cell, '\d{4}-\d\d-\d\d([T ]\d\d:\d\d:\d\d(\.\d+)?(Z| UTC)?)?') then try_cast(cell as timestamp)
    when month_first and cell like '__/__/20__' then try_strptime(cell, '%m/%d/%Y')
    else spelled_time(cell, month_first)
end;

create macro read_month(cell, month_first) as case
    when regexp_full_match(cell, '\d{6}') then try_strptime(cell, '%Y%m')
    when regexp_full_match(cell, '\d{4}[-/]\d\d?') then try_strptime(replace(cell, '/', '-'), '%Y-%m')
    else read_time(cell, month_first)
end;

-- Text

-- Spreadsheets and data frames take ids for numbers. 1.23E+11 has lost its digits; 123.0 and ="0123" have not.
create macro read_id(cell) as case
    when not (contains(cell, '.') or contains(cell, ',') or contains(cell, '+') or cell < '0' or prefix(cell, '='))
        then cell
    when regexp_full_match(cell, '\d([.,]\d+[eE]\+?|[eE]\+)\d+') then null
    when regexp_full_match(cell, '\d{1,3}(,\d{3})+') then replace(cell, ',', '')
    else regexp_replace(cell, '^(\d+)[.,]0+$|^="(\d+)"$|^''(\d+)$', '\1\2\3')
end;

-- Far shorter ids are placeholders in sample data, and stay as they are.
create macro with_leading_zeros(id, digits) as case
    when strlen(id) between digits - 3 and digits - 1 and regexp_full_match(id, '\d+') then lpad(id, digits, '0')
    else id
end;

create macro read_currency(cell) as case
    when cell = 'USD' then cell
    when regexp_full_match(cell, '[A-Za-z]{3}') then upper(cell)
end;

-- DuckDB's parser also takes NaN and Infinity, which are not JSON.
create macro read_json_text(cell) as case
    when json_valid(cell) and not regexp_matches(regexp_replace(cell, '"(\\.|[^"\\])*"', '', 'g'), '(?i)nan|inf')
        then json(cell)::varchar
    else to_json(cell)::varchar
end;
