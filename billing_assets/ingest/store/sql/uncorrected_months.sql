-- For each typed file that this load has corrected, the months in which an earlier version still counts.
select edited_file, list_sort(list(distinct billing_period))
from first_places
inner join sources using (source)
where scope is not null and not is_new and edited_file in (select edited_file from sources where is_new)
group by edited_file
