-- Macros that turn a cell into a value. Each gives null for what it cannot read, and tries the vendors' own
-- spelling first: the branches for other spellings run only on the rows that need them.

-- A no-break space becomes a space, as in configuration, or no rule could match the text.
create macro unpadded(cell) as case
    when cell < '!' or suffix(cell, ' ') or suffix(cell, chr(9)) or contains(cell, chr(160))
        then nullif(regexp_replace(replace(cell, chr(160), ' '), '^\s+|\s+$', '', 'g'), '')
    else cell
end;

-- Numbers

create macro without_symbol(cell, currency) as replace(replace(cell, upper(currency), ''), case upper(currency)
    when 'EUR' then '€' when 'GBP' then '£' when 'CNY' then '¥' when 'JPY' then '¥' when 'INR' then '₹'
    else case when suffix(upper(currency), 'D') then '$' else '' end
end, '');

create macro with_plain_sign(cell) as regexp_replace(
    regexp_replace(translate(cell, '−－．，０１２３４５６７８９', '--.,0123456789'), '^([-+(]?)\pZ+|\pZ+(\)?)$', '\1\2', 'g'),
    '^\((.*)\)$|^([^-]*)-$',
    '-\1\2'
);

create macro has_a_lone_mark(cell) as regexp_full_match(cell, '[-+]?[1-9]\d{0,2}[.,]\d{3}');

create macro ungrouped(cell, decimal_mark, thousands_mark) as case
    when has_a_lone_mark(cell) then case cell[-4]
        when decimal_mark then replace(cell, ',', '.')
        when thousands_mark then replace(cell, thousands_mark, '')
    end
    when regexp_full_match(cell, '[-+]?(\d*[.,]?\d+|\d+[.,])([eE][-+]?\d+)?') then replace(cell, ',', '.')
    when regexp_full_match(cell, '[-+]?[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d+)?') then replace(cell, ',', '')
    when regexp_full_match(cell, '[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?') then replace(replace(cell, '.', ''), ',', '.')
    when regexp_full_match(cell, '[-+]?[1-9]\d{0,2}([\pZ''’]\d{3})+([.,]\d+)?')
        then replace(regexp_replace(cell, '[^-\d.,]', '', 'g'), ',', '.')
end;

-- A one-item list names its item, so that the expression is written and worked out once.
create macro plain_number(cell, decimal_mark, thousands_mark, currency) as case
    when regexp_full_match(cell, '-?\d+([.,](\d\d?|\d{4,}))?') then replace(cell, ',', '.')
    else list_transform(
        [with_plain_sign(without_symbol(cell, currency))], lambda signed: ungrouped(signed, decimal_mark, thousands_mark)
    )[1]
end;

-- The decimal mark of a number that has one reading: the comma for 12,5 and for 1.234.567.
create macro shown_decimal_mark(cell, currency) as list_transform(
    [with_plain_sign(without_symbol(cell, currency))],
    lambda signed: case
        when ungrouped(signed, '', '') is null then null
        when regexp_full_match(signed, '[^.]*\.[^.,]*|[^.]*,[^.]*,[^.]*') then '.'
        when regexp_matches(signed, '[.,]') then ','
    end
)[1];

-- Times. `day_first` and `month_first` hold the marks that mean that order in 03/04/2026.

create macro year_last_parts(cell) as
regexp_extract(cell, '^(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{4}|\d\d)(?:$|[T, ])', ['first', 'mark', 'second', 'year']);

-- 25/03/26 is not read, since its year may stand first.
create macro day_with_year_last(parts, day_first, month_first) as try(case
    when
        contains(month_first, parts.mark)
        or (not contains(day_first, parts.mark) and parts.second::int > 12 and parts.mark <> '.')
        then make_date(lpad(parts.year, 4, '20')::int, parts.first::int, parts.second::int)
    when
        strlen(parts.year) = 4
        and (contains(day_first, parts.mark) or parts.first::int > 12 or parts.first::int = parts.second::int)
        then make_date(parts.year::int, parts.second::int, parts.first::int)
    when strlen(parts.year) = 4 and parts.second::int > 12
        then make_date(parts.year::int, parts.first::int, parts.second::int)
end);

-- `/day` for 25/03/2026, `/month` for 03/25/2026, `/either` for 03/04/2026, and `other` for any other spelling.
create macro shown_day_order(cell) as list_transform([year_last_parts(cell)], lambda parts: case
    when cell is null then null
    when parts.mark = '' then 'other'
    when parts.first::int > 12 then parts.mark || 'day'
    when parts.second::int > 12 then parts.mark || 'month'
    else parts.mark || 'either'
end)[1];

create macro spelled_day(cell, day_first, month_first) as case
    when regexp_full_match(cell, '\d{8}') then try_strptime(cell, '%Y%m%d')
    when regexp_matches(cell, '^\d{4}\D')
        then try_strptime(cell, ['%Y-%m-%d', '%Y/%m/%d', '%Y.%m.%d', '%Y年%m月%d日'])
    when regexp_full_match(cell, '\d\d?[-/.] ?\d\d?[-/.] ?(\d{4}|\d\d)')
        then day_with_year_last(year_last_parts(cell), day_first, month_first)
    when regexp_matches(cell, '\d{4}$')
        then try_strptime(cell, ['%d %b %Y', '%d %B %Y', '%d-%b-%Y', '%b %d, %Y', '%B %d, %Y', '%b %d %Y'])
    when regexp_matches(cell, '\d\d$') then try_strptime(cell, '%d-%b-%y')
end;

create macro time_of_day(clock, half) as case
    when clock = '' then interval 0 second
    when half = '' then try_cast('2000-01-01 ' || clock as timestamp) - timestamp '2000-01-01'
    else try_strptime(clock || upper(half), ['%I:%M:%S%p', '%I:%M%p']) - timestamp '1900-01-01'
end;

create macro zone_offset(sign, hours, minutes) as
to_minutes(case sign when '-' then -1 else 1 end * (('0' || hours)::int * 60 + ('0' || minutes)::int));

create macro spelled_time(cell, day_first, month_first) as list_transform(
    [regexp_extract(
        cell,
        '(?i)^(.+?)(?:(?:T|,? +)(\d\d?:\d\d(?::\d\d(?:\.\d+)?)?)[ \x{202f}]?([AP]M)?'
        || ' ?(?:Z|UTC|GMT)?(?:([-+])([01]\d):?([0-5]\d)?)?)?$',
        ['day', 'clock', 'half', 'sign', 'hours', 'minutes']
    )],
    lambda piece: spelled_day(piece.day, day_first, month_first) + time_of_day(piece.clock, piece.half)
    - zone_offset(piece.sign, piece.hours, piece.minutes)
)[1];

-- A bare cast would drop an offset, and read 03/04/26 as the year 3.
create macro read_time(cell, day_first, month_first) as case
    when cell is null then null
    when regexp_full_match(cell, '\d{4}-\d\d-\d\d([T ]\d\d:\d\d:\d\d(\.\d+)?(Z| UTC)?)?') then try_cast(cell as timestamp)
    when contains(month_first, '/') and cell like '__/__/20__' then try_strptime(cell, '%m/%d/%Y')
    else spelled_time(cell, day_first, month_first)
end;

create macro read_month(cell, day_first, month_first) as case
    when regexp_full_match(cell, '\d{6}') then try_strptime(cell, '%Y%m')
    when regexp_full_match(cell, '\d{4}[-/]\d\d?') then try_strptime(replace(cell, '/', '-'), '%Y-%m')
    when regexp_full_match(cell, '\d\d?/\d{4}|[A-Za-z]{3}-\d\d') then try_strptime(cell, ['%m/%Y', '%b-%y'])
    when regexp_full_match(cell, '[A-Za-z]+ \d{4}') then try_strptime(cell, ['%b %Y', '%B %Y'])
    else read_time(cell, day_first, month_first)
end;

-- Text

-- Spreadsheets and data frames take ids for numbers. 1.23E+11 has lost its digits; 123.0 and ="0123" have not.
create macro read_id(cell) as case
    when not (contains(cell, '.') or contains(cell, ',') or contains(cell, '+') or cell < '0' or prefix(cell, '='))
        then cell
    when regexp_full_match(cell, '\d([.,]\d+[eE]\+?|[eE]\+)\d+') then null
    when regexp_full_match(cell, '\d{1,3}(,\d{3})+(\.0+)?') then regexp_replace(cell, ',|\.0+', '', 'g')
    else regexp_replace(cell, '^(\d+)[.,]0+$|^="(\d+)"$|^''(\d+)$', '\1\2\3')
end;

-- Also joins 0111-1111-1111. Far shorter ids are placeholders in sample data, and stay as they are.
create macro with_leading_zeros(id, digits) as case
    when strlen(id) between digits - 3 and digits - 1 and regexp_full_match(id, '\d+') then lpad(id, digits, '0')
    when strlen(id) > digits and regexp_full_match(id, '\d+([-.\pZ]\d{3,4}){2,}')
        then lpad(regexp_replace(id, '\D', '', 'g'), greatest(digits, strlen(regexp_replace(id, '\D', '', 'g')))::int, '0')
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
